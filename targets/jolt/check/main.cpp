// Usage, in a folder of blobs: check worlds | check rapier | check bodies | check parts | check game

#include "rig.h"

#include <map>

int main(int argc, char **argv) {
    const std::map<std::string, void (*)()> topics{{"worlds", write_worlds},
                                                   {"rapier", compare_worlds},
                                                   {"bodies", check_bodies},
                                                   {"parts", check_parts},
                                                   {"game", check_game}};
    const Library jolt;
    const auto topic = topics.find(argc == 2 ? argv[1] : "");
    EXPECT(topic != topics.end());
    if (topic != topics.end()) {
        topic->second();
    }
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
