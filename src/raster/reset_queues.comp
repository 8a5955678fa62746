#version 460
// Empties the image layers' queues for another round, and keeps their counts for the CPU. A thread takes a queue.
#include "raster/work.glsl"

layout(local_size_x = kRoundQueues) in;

void main() {
    const uint queue = gl_LocalInvocationIndex;
    const uint index = queue_index(kImageLayer, queue, kOnlyPhase);
    work.earlier_layer_counts[queue] = max(work.earlier_layer_counts[queue], work.queues[index].count);
    work.queues[index] = Queue(0, 0, 0, 0);
}
