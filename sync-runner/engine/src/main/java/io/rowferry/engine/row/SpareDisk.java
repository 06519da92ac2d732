package io.rowferry.engine.row;

import io.rowferry.api.run.PodEnvironment;
import java.io.File;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Says how much temporary disk space a run may spend on work that only saves time. The kubelet evicts a pod that passes
 * its limit, although the disk itself has room, so that limit counts too.
 */
public final class SpareDisk {
    private static final long MAX_BYTES = 1L << 30;

    /** The bytes in all the open {@link SpillBuffer}s of this process. */
    static final AtomicLong IN_USE = new AtomicLong();

    private SpareDisk() {}

    /** Returns a quarter of the room that is left, and at most 1 GiB. */
    public static long bytes() {
        return bytes(
                new File(System.getProperty("java.io.tmpdir")).getUsableSpace(),
                System.getenv(PodEnvironment.SCRATCH_BYTES),
                IN_USE.get());
    }

    /** A node that does not know the pod's limit gives nothing for it, or zero. */
    static long bytes(long free, @Nullable String podLimit, long inUse) {
        long room = podLimit != null && podLimit.matches("[1-9]\\d{0,17}")
                ? Math.min(free, Long.parseLong(podLimit) - inUse)
                : free;
        return Math.max(0, Math.min(MAX_BYTES, room / 4));
    }
}
