#include "sabre/profiler/run/events.h"

#include <nlohmann/json.hpp>

#include "sabre/profiler/report/record_json.h"

namespace sabre {
namespace {

Json parts(const Machine& machine) {
  return Json::array({"machine", to_json(machine.hardware), to_json(machine.versions)});
}

Json parts(const Checkpoint& checkpoint) {
  const auto& [sweep, point, step, excluded] = checkpoint.resume;
  return Json::array({"checkpoint", sweep, point, step, excluded, to_json(checkpoint.casualty)});
}

Json parts(const Record& record) { return Json::array({"record", to_json(record)}); }

Json parts(const Note& note) {
  return Json::array({"note", note.text, note.place, note.place_is_in_file});
}

Json parts(const Summary& summary) { return Json::array({"summary", summary.text}); }

Json parts(const Stop& stop) { return Json::array({"stop", stop.message, stop.is_bad_input}); }

}  // namespace

std::string encode(const Event& event) {
  return json_text(std::visit([](const auto& held) { return parts(held); }, event));
}

Event decode(const std::string& line) {
  const Json json = Json::parse(line);
  const std::string type = json[0];
  if (type == "machine") return Machine{fields_from(json[1]), fields_from(json[2])};
  if (type == "checkpoint") {
    return Checkpoint{{json[1], json[2], json[3], json[4]}, record_from(json[5])};
  }
  if (type == "record") return record_from(json[1]);
  if (type == "note") return Note{json[1], json[2], json[3]};
  if (type == "summary") return Summary{json[1]};
  return Stop{json[1], json[2]};
}

}  // namespace sabre
