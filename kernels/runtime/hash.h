#pragma once

#include <string>
#include <string_view>

namespace sabre {

constexpr size_t hash_length = 32;

/// A 128-bit hash in hexadecimal. It tells contents apart, but is no defence against forgery.
std::string hash_of(std::string_view bytes);

}  // namespace sabre
