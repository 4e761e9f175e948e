// Follows the manual's code, and runs it on the blob of a drum from the standard input.

#include "engine.h"

#include <cstdio>
#include <iostream>
#include <iterator>
#include <vector>

int main() {
    const std::vector<char> blob(std::istreambuf_iterator<char>(std::cin), {});
    const Library jolt;
    Engine engine;
    engine.add_ground();
    const float dent = drop_a_barrel(engine.physics, engine.temp, engine.jobs, std::as_bytes(std::span(blob)), MOVING);
    std::printf("a fall of 10 m dents a drum by %.1f mm\n", 1e3 * dent);
    return dent > 0.001F ? 0 : 1;
}
