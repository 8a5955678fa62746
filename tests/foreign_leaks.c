/* Keeps LeakSanitizer from reporting memory that is not ours. */

/* When Vulkan unloads a driver or a layer, what their globals held looks leaked. */
int dlclose(void* library) {
    (void)library;
    return 0;
}

/* The layer's objects keep each other alive. */
const char* __lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation";
}

const char* __lsan_default_options(void) {
    return "print_suppressions=0";
}
