// The tools' device, which every test here runs on.
#include "rig.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

TEST(ToolsDevice, KeepsACommandBufferThatIsGivenBackAndLendsItAgain) {
    Owned<VkCommandBuffer> abandoned = device().command_buffer();
    VkCommandBuffer handle = abandoned.get();
    begin(handle);
    abandoned.reset();

    // The validation layer refuses this if it was freed, or is still being recorded.
    begin(handle);
    EXPECT_EQ(vkEndCommandBuffer(handle), VK_SUCCESS);

    const Owned<VkCommandBuffer> again = device().command_buffer();
    EXPECT_EQ(again.get(), handle);
    EXPECT_NE(device().command_buffer().get(), handle);
}

} // namespace
} // namespace gnomon::tests
