package io.rowferry.engine.failure;

import java.util.Arrays;
import java.util.Locale;

/** Every way in which a run fails, with the exit status that says whether a retry may cure it. */
public enum Reason {
    UNREACHABLE(1),
    TLS_FAILED(1),
    LOGIN_FAILED(1),
    TOO_MANY_CONNECTIONS(1),
    CONNECTION_LOST(1),
    COMMIT_UNKNOWN(1),
    LOCKED(1),
    SERVER_ERROR(1),
    SOURCE_CHANGED(1),
    PARENT_MISSING(1),
    FILE_MISSING(1),
    SUPERSEDED(1),
    TIMEOUT(1),
    TERMINATED(1),
    OUT_OF_MEMORY(1),
    DISK_FULL(1),
    INTERNAL_ERROR(1),

    INVALID_SPEC(2),
    INVALID_SQL(2),
    SECRET_MISSING(2),
    DATABASE_MISSING(2),
    SOURCE_MISSING(2),
    TARGET_MISSING(2),
    PERMISSION_DENIED(2),
    COLUMN_MISMATCH(2),
    KEY_MISSING(2),
    SAME_TABLE(2),
    TARGET_UNSAFE(2),
    NEWER_STATE(2),
    FULL_REFRESH_NEEDED(2),

    DIRTY_ROWS(3),
    BAD_FILE(3),
    DUPLICATE_KEY(3),
    EMPTY_SOURCE(3),
    SOURCE_SHRANK(3),
    OUTSIDE_OVERWRITE_WHERE(3),
    STILL_REFERENCED(3),
    CHECK_FAILED(3),
    DIFFERENT(3);

    private final int exitStatus;

    Reason(int exitStatus) {
        this.exitStatus = exitStatus;
    }

    public int exitStatus() {
        return exitStatus;
    }

    /** Whether a retry may succeed. */
    public boolean curable() {
        return exitStatus == 1;
    }

    public boolean blamesData() {
        return exitStatus == 3;
    }

    /** The CamelCase word of reports and status. */
    public String word() {
        StringBuilder word = new StringBuilder();
        for (String part : name().split("_", -1)) {
            word.append(part.charAt(0)).append(part.substring(1).toLowerCase(Locale.ROOT));
        }
        return word.toString();
    }

    /** Returns the exit status for a reason's word. A word that only validation uses means a wrong spec. */
    public static int exitStatus(String word) {
        return Arrays.stream(values())
                .filter(reason -> reason.word().equals(word))
                .findFirst()
                .orElse(INVALID_SPEC)
                .exitStatus;
    }
}
