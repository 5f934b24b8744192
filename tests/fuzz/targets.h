#pragma once

#include <string_view>

/// What the fuzzers run. Each takes any bytes, and throws something other than pathground's Error, or aborts,
/// only on a fault. The tests replay tests/fuzz/cases through the same functions.
namespace pathground::fuzz {

/// Reads roads as JSON or OBJ, designs and conforms them, and checks the promise.
void roads(std::string_view input);
/// These read a format of roads into a network.
void table(std::string_view input);
void opendrive(std::string_view input);
void overpass(std::string_view input);
void gltf(std::string_view input);

void config(std::string_view input);
void tags(std::string_view input);
/// The parts of a restore file, behind its checksum.
void record(std::string_view input);
/// Makes footprints from the bytes, conforms them, and checks the promise.
void conformer(std::string_view input);

}  // namespace pathground::fuzz
