#include "cli/drafts.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <set>
#include <string>
#include <thread>

namespace gnomon::tools {
namespace {

constexpr int kEndingSignals[] = {
    SIGINT,
    SIGTERM,
#ifdef _WIN32
    SIGBREAK,
#else
    SIGHUP,
    SIGPIPE,
#endif
};

// A handler may run on any thread, at any moment. Whoever takes the list from kListFree may use it. Any other value is
// a signal that has come.
constexpr int kListFree = 0;
constexpr int kListInUse = -1;
std::atomic<int> list_state = kListFree;
static_assert(std::atomic<int>::is_always_lock_free);

std::set<std::string> listed_drafts;

void remove_drafts_and_end(int signal) {
    for (const std::string& draft : listed_drafts) std::remove(draft.c_str());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void on_ending_signal(int signal) {
    if (list_state.exchange(signal) == kListFree) remove_drafts_and_end(signal);
}

} // namespace

DraftList::DraftList() {
    // If it is not free, a handler is ending the program.
    for (int seen = kListFree; !list_state.compare_exchange_strong(seen, kListInUse); seen = kListFree)
        std::this_thread::yield();
    for (const int signal : kEndingSignals) {
        if (std::signal(signal, on_ending_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

DraftList::~DraftList() {
    if (int seen = kListInUse; !list_state.compare_exchange_strong(seen, kListFree)) remove_drafts_and_end(seen);
}

void DraftList::add(const std::filesystem::path& draft) const {
    listed_drafts.insert(draft.string());
}

void DraftList::forget(const std::filesystem::path& draft) const {
    listed_drafts.erase(draft.string());
}

} // namespace gnomon::tools
