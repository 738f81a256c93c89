#include "sabre/reference/product/cuda/cublas_multiplier.h"

#include "sabre/reference/vendor/cuda/cublas_library.h"

namespace sabre::reference {
namespace {

cublasOperation_t operation(const Packed& x) { return x.column_major ? CUBLAS_OP_N : CUBLAS_OP_T; }

int64_t leading_dimension(const Packed& x) { return x.column_major ? x.rows : x.columns; }

class CublasMultiplier final : public Multiplier {
 public:
  explicit CublasMultiplier(Device& device)
      : handle_(create_object(cublas().cublasCreate_v2, cublas().cublasDestroy_v2)) {
    check(cublas().cublasSetStream_v2(handle_.get(), static_cast<cudaStream_t>(device.stream())),
          "take the stream");
  }

  void add(const Product& product) override {
    const auto& [a, b, sum, sign] = product;
    const double keep = 1;
    check(cublas().cublasDgemmStridedBatched_64(
              handle_.get(), operation(a), operation(b), sum.rows, sum.columns, a.columns, &sign,
              a.data, leading_dimension(a), a.batch_step(), b.data, leading_dimension(b),
              b.batch_step(), &keep, sum.data, sum.rows, sum.batch_step(), sum.batches),
          "compute the reference");
  }

 private:
  CublasObject<cublasHandle_t> handle_;
};

}  // namespace

std::unique_ptr<Multiplier> make_cublas_multiplier(Device& device) {
  return std::make_unique<CublasMultiplier>(device);
}

}  // namespace sabre::reference
