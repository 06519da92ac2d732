package io.rowferry.operator.runs;

/** Why a run, or its pod, has not started: in one word, and in a few. */
public record Wait(String reason, String what) {
    private static final String NO_CAPACITY = "NoCapacity";

    private static final String SLOT_FAILED = "SlotFailed";

    static Wait forFailedSlot(String slot) {
        return new Wait(SLOT_FAILED, "retry-failed or skip-slot, since slot " + slot + " failed");
    }

    /** Whether nothing runs until a user acts. */
    public boolean forUser() {
        return reason.equals(SLOT_FAILED);
    }

    public static Wait forPod(String cause) {
        return new Wait("PodPending", "its pod to start: " + cause);
    }

    public static Wait forRoom(String cause) {
        return new Wait("NoRoom", "room in the cluster: " + cause);
    }

    public static Wait forPermitsOf(String resource) {
        return new Wait(NO_CAPACITY, resource);
    }

    /** Whether the run stands in the gate's queue. */
    public boolean forPermits() {
        return reason.equals(NO_CAPACITY);
    }
}
