#include "faults.h"

#include "gpu/device.h" // only for its list of the Vulkan functions that the library calls
#include "shaders/do_nothing.h"
#include "shared_pipelines.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace gnomon::tests {
namespace {

// Null outside the library's own code.
thread_local Faults* watching = nullptr;

// The driver may free from its own threads, after the call that let go has returned.
std::atomic<int64_t> driver_blocks = 0;

class Unwatched {
public:
    Unwatched() : faults(std::exchange(watching, nullptr)) {}
    Unwatched(const Unwatched&) = delete;
    Unwatched& operator=(const Unwatched&) = delete;
    ~Unwatched() { watching = faults; }

    Faults* const faults;
};

bool allocation_fails(Faults* faults) {
    return faults && faults->ledger.allocations++ == faults->ledger.failing;
}

// Stands between the library and one of the driver's functions.
template <typename Tag, typename Function>
struct Relay;

template <typename Tag, typename Result, typename... Arguments>
struct Relay<Tag, Result(VKAPI_PTR*)(Arguments...)> {
    static inline Result(VKAPI_PTR* real)(Arguments...) = nullptr;

    static VKAPI_ATTR Result VKAPI_CALL relay(Arguments... arguments) {
        const Unwatched outside;
        if constexpr (std::is_same_v<Result, VkResult>) {
            if (allocation_fails(outside.faults)) return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        return real(arguments...);
    }

    static PFN_vkVoidFunction round(PFN_vkVoidFunction function) {
        real = reinterpret_cast<decltype(real)>(function);
        return function ? reinterpret_cast<PFN_vkVoidFunction>(relay) : nullptr;
    }
};

#define GNOMON_RELAY(function) \
    if (name == #function) return Relay<struct function##_tag, PFN_##function>::round(found);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char* asked) {
    const Unwatched outside;
    const std::string_view name = asked;
    const PFN_vkVoidFunction found =
        outside.faults->shaders == Faults::Shaders::real ? device_function_sharing_pipelines(device, asked)
        : name == "vkCreateShaderModule"                 ? reinterpret_cast<PFN_vkVoidFunction>(create_empty_shader)
                                                         : vkGetDeviceProcAddr(device, asked);
    GNOMON_DEVICE_FUNCTIONS(GNOMON_RELAY)
    return found;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance, const char* asked) {
    const Unwatched outside;
    const std::string_view name = asked;
    if (name == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
    const PFN_vkVoidFunction found = vkGetInstanceProcAddr(instance, asked);
    GNOMON_RELAY(vkCmdBeginDebugUtilsLabelEXT)
    GNOMON_RELAY(vkCmdEndDebugUtilsLabelEXT)
    GNOMON_RELAY(vkGetPhysicalDeviceMemoryProperties)
    GNOMON_RELAY(vkGetPhysicalDeviceProperties)
    GNOMON_RELAY(vkGetPhysicalDeviceProperties2)
    return found;
}

// Before each of the driver's blocks, so that it can be resized and freed.
struct Prefix {
    void* start;
    size_t size;
};

VKAPI_ATTR void* VKAPI_CALL driver_allocate(void*, size_t size, size_t alignment, VkSystemAllocationScope) {
    alignment = std::max(alignment, alignof(std::max_align_t));
    size_t room = size + alignment;
    auto* const start = static_cast<Prefix*>(std::malloc(sizeof(Prefix) + room));
    void* block = start + 1;
    std::align(alignment, size, block, room);
    static_cast<Prefix*>(block)[-1] = {start, size};
    ++driver_blocks;
    return block;
}

VKAPI_ATTR void VKAPI_CALL driver_free(void*, void* block) {
    if (!block) return;
    std::free(static_cast<Prefix*>(block)[-1].start);
    --driver_blocks;
}

VKAPI_ATTR void* VKAPI_CALL driver_resize(void*, void* old, size_t size, size_t alignment,
                                          VkSystemAllocationScope scope) {
    void* const block = size != 0 ? driver_allocate(nullptr, size, alignment, scope) : nullptr;
    if (old && block) std::memcpy(block, old, std::min(size, static_cast<Prefix*>(old)[-1].size));
    driver_free(nullptr, old);
    return block;
}

// It hands out memory at an offset, as a real one would.
VkResult gpu_allocate(void*, const VkMemoryRequirements* wanted, VkMemoryPropertyFlags properties,
                      GnomonAllocation* allocation) {
    const Unwatched outside;
    if (allocation_fails(outside.faults)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryRequirements padded = *wanted;
    padded.size += wanted->alignment;
    *allocation = {.memory = device().allocate(padded, properties).release(), .offset = wanted->alignment};
    if (properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) {
        check(vkMapMemory(device().handle(), allocation->memory, allocation->offset, wanted->size, 0,
                          &allocation->mapped),
              "vkMapMemory");
    }
    ++outside.faults->ledger.gpu_blocks;
    return VK_SUCCESS;
}

void gpu_free(void*, const GnomonAllocation* allocation) {
    const Unwatched outside;
    vkFreeMemory(device().handle(), allocation->memory, nullptr);
    --outside.faults->ledger.gpu_blocks;
}

constexpr VkAllocationCallbacks kCallbacks{nullptr, driver_allocate, driver_resize, driver_free};
constexpr GnomonAllocator kAllocator{nullptr, gpu_allocate, gpu_free};

void* cpu_allocate(size_t size) noexcept {
    if (allocation_fails(watching)) return nullptr;
    if (watching) ++watching->ledger.cpu_blocks;
    return std::malloc(std::max<size_t>(size, 1));
}

void cpu_free(void* block) noexcept {
    if (watching && block) --watching->ledger.cpu_blocks;
    std::free(block);
}

} // namespace

VKAPI_ATTR VkResult VKAPI_CALL create_empty_shader(VkDevice device, const VkShaderModuleCreateInfo* given,
                                                   const VkAllocationCallbacks* callbacks, VkShaderModule* module) {
    VkShaderModuleCreateInfo info = *given;
    info.codeSize = shaders::do_nothing.code.size_bytes();
    info.pCode = shaders::do_nothing.code.data();
    return vkCreateShaderModule(device, &info, callbacks, module);
}

GnomonContextDesc Faults::context_desc(bool own_allocator) {
    GnomonContextDesc desc = small_context_desc();
    desc.get_instance_proc_addr = instance_function;
    desc.host_allocator = &kCallbacks;
    desc.allocator = own_allocator ? &kAllocator : nullptr;
    return desc;
}

GnomonResult Faults::watch(const Call& call, GnomonError* error) {
    watching = this;
    const GnomonResult result = call(error);
    watching = nullptr;
    ledger.driver_blocks = driver_blocks;
    return result;
}

} // namespace gnomon::tests

void* operator new(size_t size) {
    if (void* const block = gnomon::tests::cpu_allocate(size)) return block;
    throw std::bad_alloc();
}

void* operator new(size_t size, const std::nothrow_t&) noexcept {
    return gnomon::tests::cpu_allocate(size);
}

void operator delete(void* block) noexcept {
    gnomon::tests::cpu_free(block);
}

void operator delete(void* block, size_t) noexcept {
    gnomon::tests::cpu_free(block);
}
