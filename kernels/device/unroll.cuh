#pragma once

namespace sabre {

template <int Value>
struct Constant {
  static constexpr int value = Value;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands for its value.
  constexpr operator int() const { return Value; }
};

/// Calls `body(Constant<i>{})` for i from 0 to Count - 1, for bodies that need i as a constant.
template <int Count, class Body>
__forceinline__ void for_constants(Body&& body) {
  if constexpr (Count > 0) {
    for_constants<Count - 1>(body);
    body(Constant<Count - 1>{});
  }
}

template <bool Condition, class Then, class Else>
struct Choice {
  using Type = Else;
};

template <class Then, class Else>
struct Choice<true, Then, Else> {
  using Type = Then;
};

template <bool Condition, class Then, class Else>
using Choose = typename Choice<Condition, Then, Else>::Type;

}  // namespace sabre
