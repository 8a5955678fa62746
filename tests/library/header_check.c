/* Compiled as strict C99, and linked, so that the header stays usable from any language. */
#include <gnomon/gnomon.h>

GnomonResult build_a_triangle_from_c(void) {
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const GnomonGeometryDesc desc = {.size = sizeof desc, .vertex_count = 3, .positions = corners};
    GnomonClusters* clusters = NULL;
    const GnomonResult result = gnomon_build_clusters(&desc, &clusters, NULL);
    gnomon_free_clusters(clusters);
    return result;
}
