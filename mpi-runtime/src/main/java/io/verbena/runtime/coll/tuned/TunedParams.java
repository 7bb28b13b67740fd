package io.verbena.runtime.coll.tuned;

import io.verbena.mca.Param;

/** The parameters that apply to every collective. */
final class TunedParams {
    static final Param<Integer> PRIORITY = Param.integer("coll_tuned_priority")
            .defaultValue(30)
            .level(6)
            .help("Rank of the tuned algorithms among the coll components.");

    static final Param<Boolean> DYNAMIC = Param.bool("coll_tuned_use_dynamic_rules")
            .level(6)
            .live()
            .help("Heed the rules file and the coll_tuned_*_algorithm parameters.");

    static final Param<String> RULES_FILE = Param.string("coll_tuned_dynamic_rules_filename")
            .level(6)
            .live()
            .help("File that picks algorithms by communicator and message size; every host must be able to read it."
                    + " Needs coll_tuned_use_dynamic_rules.");

    static final Param<Long> SMALL_BLOCK = Param.size("coll_tuned_small_block")
            .defaultValue("256")
            .level(6)
            .help("Largest block a rank for which gathers, scatters and all-to-alls on a large communicator forward"
                    + " other ranks' data to save messages.");

    static final Param<Long> SMALL_MESSAGE = Param.size("coll_tuned_small_message")
            .defaultValue("16k")
            .level(6)
            .help("Largest message for which the algorithm with the fewest rounds is used, whatever it moves.");

    static final Param<Long> LARGE_MESSAGE = Param.size("coll_tuned_large_message")
            .defaultValue("512k")
            .level(6)
            .help("Smallest message for which the algorithm that moves the least is used, whatever its rounds.");

    static final Param<Long> SEGMENT = Param.size("coll_tuned_segment_size")
            .defaultValue("256k")
            .level(6)
            .help("Segment of the pipelines that tuned picks by itself; 0 is for none.");

    static final Param<Integer> SMALL_COMMUNICATOR = Param.integer("coll_tuned_small_communicator")
            .defaultValue(16)
            .range(1, Integer.MAX_VALUE)
            .level(6)
            .help("Most ranks with which one rank exchanges messages directly and all at once.");

    private TunedParams() {}
}
