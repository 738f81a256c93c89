// Records as JSON, for the result file and for the pipe from the worker.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "sabre/profiler/report/record.h"

namespace sabre {

using Json = nlohmann::ordered_json;

Json to_json(const NamedValues& fields);
Json to_json(const Record& record);

NamedValues fields_from(const Json& json);
Record record_from(const Json& json);

/// On one line. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);

}  // namespace sabre
