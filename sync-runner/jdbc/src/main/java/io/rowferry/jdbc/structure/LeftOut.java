package io.rowferry.jdbc.structure;

/** Says why a part of the source's structure cannot be copied. The reason never quotes the source's SQL. */
public final class LeftOut extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The reason follows the part's name and a comma. */
    public LeftOut(String reason) {
        super(reason, null, false, false);
    }

    public static LeftOut noEquivalent() {
        return new LeftOut("which has no exact equivalent in the target");
    }

    /** Leaves the part out, for want of an equivalent, unless the condition holds. */
    public static void unless(boolean condition) {
        if (!condition) {
            throw noEquivalent();
        }
    }
}
