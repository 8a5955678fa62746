// Times differ a thousandfold between rows, so the axis is logarithmic, and marks are dots: a bar there has no zero.
#include "cli/bench_report.h"

#include <fmt/format.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

constexpr double kWidth = 760, kLeft = 250, kRight = 700, kTop = 64, kRowHeight = 17, kGap = 10;
constexpr double kShortest = 1e-3; // ms
constexpr const char* kColors[] = {"#0072b2", "#d55e00", "#767676", "#009e73", "#b0568a", "#b57c00"};

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (letter == '&' || letter == '<' || letter == '>') {
            result += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return result;
}

std::string label(double x, double y, std::string_view attributes, std::string_view text) {
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y + 4, attributes, escaped(text));
}

std::string line(double x1, double y1, double x2, double y2, const char* color) {
    return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", x1, y1, x2, y2, color);
}

double exponent_of(const Json& run, const char* key) {
    return std::log10(std::max(run[key].get<double>(), kShortest));
}

// In powers of ten.
struct Axis {
    explicit Axis(const Json& benchmarks) {
        for (const Json& benchmark : benchmarks) {
            for (const Json& run : benchmark["runs"]) {
                first = std::min(first, static_cast<int>(std::floor(exponent_of(run, "median_ms"))));
                last = std::max(last, static_cast<int>(std::floor(exponent_of(run, "p99_ms"))) + 1);
            }
        }
    }

    double x(double exponent) const { return kLeft + (kRight - kLeft) * (exponent - first) / (last - first); }

    int first = 99;
    int last = -99;
};

} // namespace

std::string plot_svg(const Json& report) {
    const Json& benchmarks = report["benchmarks"];
    const std::vector<std::string> names = runs_among(benchmarks);
    const Axis axis(benchmarks);
    std::string marks;
    double y = kTop;
    bool stand_ins = false;
    for (const Json& benchmark : benchmarks) {
        const bool stand_in = benchmark["stand_in"];
        stand_ins = stand_ins || stand_in;
        marks += line(16, y - kGap - 4, kWidth - 16, y - kGap - 4, "#ddd");
        marks += label(16, y, "font-weight=\"bold\"", benchmark["name"].get<std::string>() + (stand_in ? "*" : ""));
        for (const Json& run : benchmark["runs"]) {
            const std::string name = run["name"];
            const char* const color = kColors[(std::ranges::find(names, name) - names.begin()) % std::ssize(kColors)];
            const std::string fill = fmt::format("fill=\"{}\"", color);
            const double median = axis.x(exponent_of(run, "median_ms"));
            const double slowest = axis.x(exponent_of(run, "p99_ms"));
            const double time = run["median_ms"];
            marks += label(kLeft - 10, y, fill + " text-anchor=\"end\"", name) + line(median, y, slowest, y, color);
            marks += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"4.5\" {}/>\n", median, y, fill);
            marks += label(slowest + 9, y, fill, fmt::format("{:.{}f}", time, time < 10 ? 2 : time < 100 ? 1 : 0));
            y += kRowHeight;
        }
        y += kGap;
    }

    std::string grid;
    for (int exponent = axis.first; exponent <= axis.last; ++exponent) {
        grid += line(axis.x(exponent), kTop - kGap - 4, axis.x(exponent), y - kGap, "#ddd");
        grid += label(axis.x(exponent), y, "text-anchor=\"middle\"", fmt::format("{:g} ms", std::pow(10.0, exponent)));
    }
    const std::string title = label(16, 18, R"(font-size="15" font-weight="bold")",
                                    "GPU time of a frame's shadows on " + report["device"].get<std::string>()) +
                              label(16, 37, "fill=\"#555\"",
                                    fmt::format("Dots are medians, and lines reach the 99th percentile.{}",
                                                stand_ins ? " * With generated stand-ins for the models." : ""));
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"0 0 {0:.0f} "
        "{1:.0f}\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<rect width=\"100%\" height=\"100%\" "
        "fill=\"white\"/>\n{2}{3}{4}</svg>\n",
        kWidth, y + 18, title, grid, marks);
}

} // namespace gnomon::tools
