package io.rowferry.api.variables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.FilePaths;
import io.rowferry.api.spec.Format;
import io.rowferry.api.spec.Source;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.Target;
import io.rowferry.api.spec.TaskSpec;
import java.util.Arrays;

/**
 * Where a run puts its files.
 *
 * @param series the name for everything that the task's runs write together. It is the file's path, in which an Append
 *     leaves its time variables unresolved, so that its cursor carries on from one day's files to the next.
 * @param home the folder that holds the whole series
 */
public record FilePlace(TableName series, String home, String folder, String fileName, Format format) {
    /** Throws IllegalArgumentException, with the remedy, if the task's templates give no path below the root. */
    public static FilePlace of(TaskSpec task, Variables variables) {
        Target target = requireNonNull(task.target());
        Source source = requireNonNull(task.source());
        boolean binary = source.formatOrDefault().type() == Format.Type.BINARY;
        Format format = binary ? source.formatOrDefault() : target.formatOrDefault();
        String name = binary
                ? FilePaths.name(requireNonNullElse(source.path(), "")).replace("\\", "")
                : requireNonNullElse(target.fileName(), "${table}" + format.extension());
        String template = FilePaths.join(requireNonNullElse(target.path(), ""), name);
        String path = FilePaths.clean(variables.resolvePath(template, true));
        if (Arrays.asList(path.split("/", -1)).contains(FilePaths.OWN_FOLDER)) {
            throw new IllegalArgumentException(
                    FilePaths.OWN_FOLDER + " is the folder of Rowferry's own state. Choose another name.");
        }
        String series =
                target.mode() == Target.Mode.APPEND ? FilePaths.clean(variables.resolvePath(template, false)) : path;
        String home = FilePaths.folder(series);
        while (!home.isEmpty() && !path.startsWith(home + "/")) {
            home = FilePaths.folder(home);
        }
        return new FilePlace(
                TableName.ofPath(series), home, FilePaths.folder(path), FilePaths.name(path), format.forFile(path));
    }
}
