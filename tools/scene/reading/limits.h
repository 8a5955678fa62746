// How large a scene may be. A small file can name the same data any number of times, so its size bounds nothing.
#pragma once

#include "scene/reading/files.h"

namespace gnomon::tools::reading {

// A running total that refuses the file when it would pass its limit. Add to it before allocating.
class Tally {
public:
    Tally(uint64_t limit, const char* things) : limit_(limit), things_(things) {}

    void add(uint64_t count, uint64_t times = 1) {
        if (times != 0 && count > (limit_ - total_) / times) refuse("the scene has more than {} {}", limit_, things_);
        total_ += count * times;
    }

private:
    uint64_t limit_;
    const char* things_;
    uint64_t total_ = 0;
};

struct Limits {
    Tally buffer_bytes{4'000'000'000, "bytes of buffers"};
    Tally material_bytes{16'000'000, "bytes of MTL files"};
    Tally triangles{64'000'000, "triangles"};
    Tally vertices{64'000'000, "vertices, counting morph targets"};
    Tally animation_numbers{64'000'000, "numbers in its key frames and skins"};
    Tally nodes{4'000'000, "nodes and instances"};
    Tally instances{4'000'000, "instances"};
    Tally placed_triangles{32'000'000'000, "triangles, counting every instance"};
    Tally deformed_vertices{64'000'000, "deforming vertices, counting every instance"};
    Tally pose_values{16'000'000, "joints and morph weights, counting every instance"};
    Tally lights{4096, "lights"};
    Tally texels{512'000'000, "texels"};
};

} // namespace gnomon::tools::reading
