#include "sabre/cpu/engine/engine.h"

#include <algorithm>
#include <array>
#include <utility>

#include <omp.h>

#include "sabre/core/shared/integers.h"

namespace sabre::cpu {
namespace {

constexpr int64_t buffer_alignment = 64;  // In elements.

/// A leading dimension of whole vectors. An odd number of them spreads columns over cache sets.
int64_t skewed_ld(int64_t rows, int lanes) {
  const int64_t vectors = rows / lanes;
  return (vectors <= 4 ? vectors : vectors | 1) * lanes;
}

template <class T>
Update<T> moved(Update<T> update, int64_t row, int64_t column) {
  update.out += row + column * update.out_ld;
  if (update.beta != 0) update.in += row + column * update.in_ld;
  return update;
}

}  // namespace

/// One thread's share of a run.
template <class T>
class Engine<T>::Worker {
 public:
  Worker(const Engine& engine, const Loader<T>& a, const Loader<T>& b, const Store<T>& d, T* memory)
      : engine_(engine), a_(a), b_(b), d_(d), memory_(memory) {}

  /// Runs `count` tasks from `first` on. They are numbered down, then across, then by batch.
  void run_tasks(int64_t first, int64_t count) {
    const auto [m, n, k] = engine_.shape_.size;
    const Blocking& blocking = engine_.blocking_;
    Block task;
    if (first > 0) {
      const int64_t down = ceil_div(m, blocking.task_rows);
      const int64_t across = ceil_div(n, blocking.task_columns);
      task = {.batch = first / down / across,
              .row = first % down * blocking.task_rows,
              .column = first / down % across * blocking.task_columns};
    }
    // Counting is cheaper than dividing, which would show in a batch of tiny matrices.
    for (; count > 0; --count) {
      task.rows = std::min(blocking.task_rows, m - task.row);
      task.columns = std::min(blocking.task_columns, n - task.column);
      run_task(task);
      task.row += task.rows;
      if (task.row < m) continue;
      task.row = 0;
      task.column += task.columns;
      if (task.column < n) continue;
      task.column = 0;
      ++task.batch;
    }
  }

 private:
  void run_task(const Block& task) {
    const std::optional<Update<T>> in_place = d_.in_place(task);
    T* sums = memory_ + engine_.buffers_.sums;
    Update<T> update = in_place.value_or(Update<T>{.out = sums, .out_ld = engine_.sums_ld_});

    const int64_t depth = engine_.shape_.size.k;
    const int64_t step = engine_.blocking_.step.k;
    for (int64_t k = 0; k < depth; k += step) {
      add_slice(task, k, std::min(step, depth - k), update);
      update.beta = 1;
      update.in = update.out;
      update.in_ld = update.out_ld;
    }
    if (!in_place) d_.store(task, sums, engine_.sums_ld_);
  }

  /// Multiplies the task's rows of A by its columns of B, over `depth` values from `k` on.
  void add_slice(const Block& task, int64_t k, int64_t depth, const Update<T>& update) {
    const GemmCoord& step = engine_.blocking_.step;
    for (int64_t row = 0; row < task.rows; row += step.m) {
      const int64_t rows = std::min(step.m, task.rows - row);
      const Panels<T> a = fetch_a({task.batch, task.row + row, k, rows, depth});
      for (int64_t column = 0, index = 0; column < task.columns; column += step.n, ++index) {
        const int64_t columns = std::min(step.n, task.columns - column);
        Panels<T>& b = b_blocks_[index];
        if (row == 0) b = fetch_b({task.batch, task.column + column, k, columns, depth}, index);
        engine_.routines_.multiply({a, b, rows, columns, depth, moved(update, row, column)});
      }
    }
  }

  Panels<T> fetch_a(const Block& block) const {
    const Routines<T>& routines = engine_.routines_;
    T* buffer = memory_ + engine_.buffers_.a;
    // Unpacked, a last vector that is not full would be read past the end of A.
    if (!engine_.blocking_.pack_a && block.rows % routines.lanes == 0) {
      return {a_.load(block, buffer), routines.tile_rows};
    }
    const View<T> view = a_.load(block, memory_ + engine_.buffers_.scratch);
    return routines.pack_a(view, block.rows, block.columns, buffer);
  }

  Panels<T> fetch_b(const Block& block, int64_t index) const {
    const GemmCoord& step = engine_.blocking_.step;
    T* buffer = memory_ + engine_.buffers_.b + (engine_.keeps_b() ? index * step.n * step.k : 0);
    if (!engine_.blocking_.pack_b) {
      const View<T> view = b_.load(block, buffer);
      return {view, engine_.routines_.tile_columns * view.row_step};
    }
    const View<T> view = b_.load(block, memory_ + engine_.buffers_.scratch);
    return engine_.routines_.pack_b(view, block.rows, block.columns, buffer);
  }

  const Engine& engine_;
  const Loader<T>& a_;
  const Loader<T>& b_;
  const Store<T>& d_;
  T* memory_;
  std::array<Panels<T>, max_column_steps> b_blocks_;
};

template <class T>
Engine<T>::Engine(const Routines<T>& routines, const ProductShape& shape, int max_threads)
    : routines_(routines),
      shape_(shape),
      blocking_(choose_blocking(
          shape, {sizeof(T), routines.lanes, routines.tile_rows, routines.tile_columns},
          max_threads)),
      sums_ld_(skewed_ld(blocking_.task_rows, routines.lanes)),
      buffers_(lay_out_buffers()) {}

template <class T>
typename Engine<T>::Buffers Engine<T>::lay_out_buffers() const {
  const auto [m, n, k] = blocking_.step;
  const int64_t columns = blocking_.task_columns;
  Buffers buffers;
  const auto reserve = [&](int64_t elements) {
    return std::exchange(buffers.end, buffers.end + round_up(elements, buffer_alignment));
  };
  buffers.scratch = reserve(std::max(m, n) * k);
  buffers.a = reserve(m * k);
  buffers.b = reserve((keeps_b() ? round_up(columns, n) : n) * k);
  buffers.sums = reserve(shape_.stores_in_place ? 0 : sums_ld_ * columns);
  return buffers;
}

template <class T>
void Engine<T>::run(const Loader<T>& a, const Loader<T>& b, const Store<T>& d,
                    void* workspace) const {
  T* memory = static_cast<T*>(workspace);
  // Even a team of one takes longer to start than a small product takes to compute.
  if (blocking_.threads == 1) return Worker(*this, a, b, d, memory).run_tasks(0, blocking_.tasks);

#pragma omp parallel num_threads(blocking_.threads)
  {
    const int thread = omp_get_thread_num();
    const int64_t first = blocking_.tasks * thread / omp_get_num_threads();
    const int64_t end = blocking_.tasks * (thread + 1) / omp_get_num_threads();
    Worker(*this, a, b, d, memory + thread * buffers_.end).run_tasks(first, end - first);
  }
}

template class Engine<float>;
template class Engine<double>;
template class Engine<Integer>;

}  // namespace sabre::cpu
