// A lamp's shadows. Its rays go up from the receiver through thin slabs, as a soft sun's come down, and what is next to
// the receiver is left to contact.glsl.
#ifndef GNOMON_FILTER_LAMP_SHADOW_GLSL
#define GNOMON_FILTER_LAMP_SHADOW_GLSL

#include "filter/backdrop.glsl"

// A slab's top over its foot. Slabs are thin where rays run at a wide angle to the map's lines of sight, since a wall
// may then rise along a ray nearly as fast as the ray does.
const float kThinLampSlab = 1.45;
const float kThickLampSlab = 2.1;
const float kWidestForThickSlabs = 0.3; // a tangent

const float kLampSlabMiddle = 0.5; // how far up its casters a slab is sampled

// A ray that comes out from under a caster to find one just beneath it has passed through a slope. That one's ratio is
// at least this share of the ray's when it was last under.
const float kLeastEmergingShare = 0.6;

// Round the lamp, texels are wide and walls steep, so the middle of one may be this much lower than where a ray is.
const float kSteepCasterTexels = 3;

// Where rays are this far aside, as a tangent, they are all but at the lamp. They are then sampled at their ends, and a
// part of the lamp that its centre does not see is taken to be inside something.
const float kWidestTangent = 3;
const float kEndTangent = 1000;

const int kStrayLampRays = 2; // a slab that blocks no more changes too little to matter

struct LampOpenness {
    float share;  // of the rays over the horizon that get through
    float lowest; // the least ratio at which they have been blocked
};

// At the rays' ends.
LampSlab last_lamp_slab(LampRays rays, LampBand band) {
    const float end = kEndTangent / rays.spread;
    return LampSlab(end, kAnyRatio, end, kAnyRatio, own_floor(rays, band, end));
}

// The one that starts at the lowest of `blockers`. `last` is where the one before was sampled.
LampSlab next_lamp_slab(LampRays rays, LampBand band, vec2 blockers, float contact, float last) {
    const float low = blockers.x;
    const float tangent = low * rays.spread;
    // Next to the receiver a slab is only a texel or two across, however thick. Near the lamp, a ray's direction
    // changes ever less.
    const bool is_thick =
        !band.is_cube && (max(tangent, 2 * rays.spread) < kWidestForThickSlabs || low < 1.5 * contact);
    const float ratio = is_thick ? kThickLampSlab : tangent > kWidestTangent ? 5 : kThinLampSlab + 0.2 * tangent;
    // Those that the casters need are made equally thick.
    const float octaves = log2(1.001 * blockers.y / low);
    const float even_ratio = exp2(octaves / ceil(octaves / log2(ratio)));
    const float high = min(low * (is_thick && octaves > log2(ratio) ? even_ratio : ratio), band.top);
    const float middle =
        min(mix(low, min(high, blockers.y), kLampSlabMiddle), is_thick ? kAnyRatio : low / kLeastMetShare);
    const float rounding = band.is_cube ? kSteepCasterTexels * (1 + middle) / band.focal : 0;
    const float emerging = (is_thick ? 0.6 : 1) * kLeastEmergingShare * max(last, 0.45 * middle);
    return LampSlab(0.999 * low, high, middle, emerging - rounding, own_floor(rays, band, middle));
}

struct LampProgress {
    uint open;       // a bit for each ray
    uint hidden;     // those that were in the last slab,
    float last;      // which was sampled at this ratio
    bool is_new_mip; // and in a finer mip, which did not show the casters that this one does
    float lowest;    // as in LampOpenness
    float hiding;    // from this ratio up, higher casters may have hidden others
    // Whether the mip has shown, under any ray, the receiver's plane, what is behind that, or a shared wall. If not,
    // there is no sign of a way through what it does show, and it is taken to be closed where it is hidden.
    bool has_seen_out;
};

void block(inout LampProgress progress, uint rays, float ratio) {
    rays &= progress.open;
    if ((progress.lowest == kAnyRatio && rays != 0) || bitCount(rays) > kStrayLampRays)
        progress.lowest = min(progress.lowest, ratio);
    progress.open &= ~rays;
}

void note_seen(inout LampProgress progress, float ratio, uint hidden, bool sees_out) {
    progress.has_seen_out = sees_out || (progress.has_seen_out && !progress.is_new_mip);
    progress.hidden = hidden;
    progress.last = ratio;
    progress.is_new_mip = false;
}

// Returns the rays that may have come out over a backdrop.
uint pass_slab(LampRays rays, LampSlab slab, LampSamples samples, inout LampProgress progress) {
    const uint met = samples.under | (samples.just_over & progress.hidden);
    block(progress, slab.middle * rays.spread > kWidestTangent ? met : met & ~samples.hidden, slab.middle);
    const uint were_hidden = progress.hiding >= slab.middle ? 0 : progress.is_new_mip ? ~0u : progress.hidden;
    if (samples.hidden != 0) progress.hiding = min(progress.hiding, slab.middle);
    note_seen(progress, slab.middle, samples.hidden, samples.sees_out);
    return were_hidden & samples.over & progress.open;
}

// What a slab is sampled for.
const uint kGoingUp = 0;
const uint kLookingBehind = 1; // a backdrop: if nothing shows there, it has no end
const uint kGoingBack = 2;     // to where it meets the rays: those that were hidden there are blocked

void cross_lamp_band(LampRays rays, LampBand band, vec2 blockers, float contact, inout LampProgress progress) {
    const uint all_rays = bits_between(0, rays.batches * kBatchRays - 1);
    LampSlab slab = LampSlab(0, 0, 0, 0, vec3(0));
    uint purpose = kGoingUp;
    uint returning = 0;
    float meeting = 0;
    // In one loop, so that a shader holds the sampling once.
    [[dont_unroll]] while (progress.open != 0 && (purpose != kGoingUp || blockers.x <= blockers.y)) {
        if (purpose == kGoingUp) {
            if (blockers.x * rays.spread > 4 * kWidestTangent) {
                slab = last_lamp_slab(rays, band);
            } else {
                slab = next_lamp_slab(rays, band, blockers, contact, progress.last);
            }
            blockers.x = slab.high * 1.0001;
        }
        const LampSamples samples = sample_lamp_slab(rays, band, slab);
        if (purpose == kGoingBack) {
            block(progress, returning & samples.hidden, slab.middle);
            purpose = kGoingUp;
        } else if (purpose == kLookingBehind) {
            // A mip with a ceiling hides little, so there it is only the rays which came out that go back.
            if (samples.under == all_rays && !has_ceiling(rays, band)) returning = all_rays;
            slab = LampSlab(0, max(meeting * kThinLampSlab, contact), meeting, 0, vec3(0));
            purpose = (returning & progress.open) != 0 ? kGoingBack : kGoingUp;
        } else {
            const uint emerged = pass_slab(rays, slab, samples, progress);
            // A caster that few rays are over is thin, and is unlikely to go on where it is hidden.
            const int over = bitCount(samples.over);
            const int seen = bitCount(all_rays & ~samples.under);
            const float least = max(0.5 * progress.hiding, kSoftBiasTexels / band.focal);
            if (emerged != 0 && 4 * over > seen) {
                Backdrop backdrop;
                if (find_backdrop(rays, band, slab.middle, emerged, least, backdrop)) {
                    returning = 2 * bitCount(emerged) > seen ? emerged : 0;
                    meeting = backdrop.meeting;
                    slab = slab_behind(rays, backdrop, slab.middle);
                    purpose = kLookingBehind;
                } else if (is_shared_wall(rays, backdrop)) {
                    progress.has_seen_out = true;
                }
            }
        }
    }
}

// `mip` is the one whose casters in contact have been filtered, and `is_hidden` whether that showed a higher one.
LampOpenness trace_lamp(LampRays rays, uint mip, Horizon horizon, bool is_hidden) {
    const uint sent = rays_over(rays, horizon);
    const float contact = ratio_of_height(rays, mip, kContactHeight);
    const float highest = highest_round_lamp(rays);
    LampProgress progress = LampProgress(sent, is_hidden ? sent : 0, 0, true, kAnyRatio, kAnyRatio, true);
    float foot = contact;
    bool goes_on = true; // the last band may have left casters to this one
    [[dont_unroll]] for (uint number = min(mip, kLastMip); foot < highest && progress.open != 0; ++number) {
        LampBand band;
        if (!find_lamp_band(rays, number, band)) continue;
        if (number <= kLastMip) progress.is_new_mip = true;
        // Each mip's own bias and detail may put a caster at a band's foot in neither that nor the one below.
        const float reached =
            max(goes_on ? 0.98 * foot - 2 / band.focal : foot, band.is_cube && is_hidden ? 0.6 * contact : contact);
        const bool is_under = (progress.hidden & progress.open) != 0;
        LampSurvey found = LampSurvey(vec2(0, kAnyRatio), vec2(reached, kAnyRatio));
        if (!band.is_cube)
            found = survey_lamp_band(rays, band, reached, is_under ? kLeastEmergingShare * reached : reached);
        if (found.all.x > 2 * rays.own_error / band.focal && found.all.y <= band.top)
            block(progress, ~0u, max(found.all.x, foot));
        if (found.all.y > band.top || band.is_cube) progress.hiding = min(progress.hiding, foot == contact ? 0 : foot);
        cross_lamp_band(rays, band, vec2(found.blockers.x, min(found.blockers.y, highest)), contact, progress);
        if (found.all.x > band.top) note_seen(progress, band.top, ~0u, false);
        goes_on = found.all.y > band.top;
        foot = max(foot, band.top);
    }
    if (!progress.has_seen_out) block(progress, ~0u, progress.last);
    return LampOpenness(bitCount(progress.open) / max(float(bitCount(sent)), 1), progress.lowest);
}

// The four texels round a receiver, in a mip. False if that lacks any, or the casters that matter.
bool find_lamp_quad(ShadowQuery query, MapCoord coord, out vec4 depths) {
    const ivec2 first = clamp(first_of_quad(coord), 0, side_of_view(kFaceView, coord.view) - 2);
    if (is_base_map(kHashedPages, coord.view)) {
        depths = gather_depths(base_maps, base_map_corner(coord.view) + first, 0);
        return true;
    }
    PageQuad pages;
    depths = vec4(0);
    if (!find_page_quad(kFaceView, coord.view, Rect(first, first + 1), query.marked, pages)) return false;
    if (page_corner(first) == pages.border) {
        depths = page_quad(pages.entries.x, texel_in_page(first));
    } else {
        depths = page_depths(kHashedPages, pages.entries,
                             ivec2[](first, first + ivec2(1, 0), first + ivec2(0, 1), first + 1));
    }
    const uint mip = mip_of_view(coord.view);
    return query.marked || mip == kLastMip ||
           slice_of(pages.entries.x).ceiling >= lamp_ceiling(light_of_face(query.group.index), mip, query.point.z);
}

#endif
