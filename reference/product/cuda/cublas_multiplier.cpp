#include "sabre/reference/product/cuda/cublas_multiplier.h"

#include <string>

#include <cublas_v2.h>
#include <dlfcn.h>

#include "sabre/core/error.h"

namespace sabre::reference {
namespace {

/// cuBLAS is opened on first use: linking it would slow every start of the program.
void* cublas_symbol(const char* name) {
  static void* const library =
      dlopen(("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR)).c_str(), RTLD_LAZY);
  void* symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) throw DeviceError(std::string("cannot load cuBLAS's ") + name);
  return symbol;
}

#define SABRE_CUBLAS(function) reinterpret_cast<decltype(&(function))>(cublas_symbol(#function))

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw DeviceError(std::string("the cuBLAS reference failed: ") +
                    SABRE_CUBLAS(cublasGetStatusString)(status));
}

cublasHandle_t create_handle() {
  cublasHandle_t handle = nullptr;
  check(SABRE_CUBLAS(cublasCreate_v2)(&handle));
  return handle;
}

cublasOperation_t operation(const Packed& x) { return x.column_major ? CUBLAS_OP_N : CUBLAS_OP_T; }

int64_t leading_dimension(const Packed& x) { return x.column_major ? x.rows : x.columns; }

class CublasMultiplier final : public Multiplier {
 public:
  explicit CublasMultiplier(Device& device) {
    check(SABRE_CUBLAS(cublasSetStream_v2)(handle_.get(),
                                           static_cast<cudaStream_t>(device.stream())));
  }

  void add(const Product& product) override {
    const auto& [a, b, sum, sign] = product;
    const double keep = 1;
    check(SABRE_CUBLAS(cublasDgemmStridedBatched_64)(
        handle_.get(), operation(a), operation(b), sum.rows, sum.columns, a.columns, &sign, a.data,
        leading_dimension(a), a.batch_step(), b.data, leading_dimension(b), b.batch_step(), &keep,
        sum.data, sum.rows, sum.batch_step(), sum.batches));
  }

 private:
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle_{create_handle(),
                                                                   SABRE_CUBLAS(cublasDestroy_v2)};
};

}  // namespace

std::unique_ptr<Multiplier> make_cublas_multiplier(Device& device) {
  return std::make_unique<CublasMultiplier>(device);
}

}  // namespace sabre::reference
