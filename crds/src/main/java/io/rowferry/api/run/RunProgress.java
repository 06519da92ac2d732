package io.rowferry.api.run;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What a running pod answers when the operator asks how far it is. It goes to status, so it holds no row's key or value.
 *
 * @param rowsExpected the source's estimate, or 0 if it has none
 * @param publishing whether every row has been read
 * @param blockedOn the table and the session that the run waits for
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RunProgress(
        long rowsRead,
        long rowsExpected,
        boolean publishing,
        @Nullable String blockedOn) {
    /** The path holds the pod's UID, so that only a client that may read the pod can ask, and no other pod answers. */
    public static String path(String podUid) {
        return "/progress/" + podUid;
    }
}
