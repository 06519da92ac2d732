package io.rowferry.api.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The attempt that is under way. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AttemptProgress(
        @JsonPropertyDescription("The other fields in a few words.")
        String summary,

        @JsonPropertyDescription("The attempt's Job, whose pod has the log.")
        String job,

        @JsonPropertyDescription("Which of the run's attempts this is, from 1.")
        int attempt,

        @JsonPropertyDescription("Rows read so far. It appears once the pod has run for about 15 seconds.") @Nullable
        Long rowsRead,

        @JsonPropertyDescription("The source's estimate of the rows to read, if it has one.") @Nullable
        Long rowsExpected,

        @JsonPropertyDescription("The table whose lock the run waits for, and the session that holds it.") @Nullable
        String blockedOn) {}
