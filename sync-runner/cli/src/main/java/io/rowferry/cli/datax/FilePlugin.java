package io.rowferry.cli.datax;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.FilePaths;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates DataX's readers and writers of files. */
final class FilePlugin {
    private static final Set<String> TUNING = Set.of(
            "timeout",
            "connectPattern",
            "bufferSize",
            "maxTraversalLevel",
            "maxRetryTime",
            "commitSize",
            "maxFileSize",
            "createPath",
            "writeSingleObject",
            "blockSizeInMB",
            "balanceThreshold",
            "orcFileEmptySize",
            "skipEmptyOrcFile",
            "ossDownloadQueueSize",
            "ossDownloadThreadConcurrency",
            "ossDownloadBufferCount",
            "kerberosKeytabFilePath",
            "kerberosPrincipal",
            "kerberosConfFilePath");

    private final JobContext job;
    private final JobSection settings;
    private final String name;
    private final boolean hdfs;
    private final FileFormatSettings format;
    private final FileLocation location;

    FilePlugin(String name, JobSection settings) {
        this.name = name;
        this.settings = settings;
        job = settings.job();
        hdfs = name.startsWith("hdfs");
        format = new FileFormatSettings(name, settings);
        location = new FileLocation(name, settings);
    }

    /** Returns a side for each path. */
    List<TaskSide> sources() {
        List<JobSection> listed = settings.items("column").stream()
                        .anyMatch(column -> column.asText().strip().equals("*"))
                ? List.of()
                : settings.sections("column");
        format.readDatesAs(listed.stream()
                .flatMap(column -> column.resolved("format").stream())
                .toList());
        List<ObjectNode> columns = listed.stream().map(this::sourceColumn).toList();
        boolean mayBeMissing = settings.isTrue(name.startsWith("oss") ? "successOnNoObject" : "successOnNoFile");
        if (mayBeMissing) {
            job.note(
                    "A run that finds no file is skipped, so it neither empties the target nor runs preSql or postSql.");
        }
        String key = settings.has("object") ? "object" : "path";
        List<TaskSide> sides = settings.require(key).texts(key).stream()
                .map(written -> {
                    String glob = glob(path(written), key.equals("object"));
                    if (columns.isEmpty() && (glob.contains("**") || FilePaths.hasWildcard(FilePaths.folder(glob)))) {
                        job.note(
                                "If a wildcard matches a folder such as region=eu, that adds a column, which DataX did not. To leave it out, name it in columns.exclude.");
                    }
                    ObjectNode fields = Json.MAPPER.createObjectNode();
                    ObjectNode source = fields.putObject("source");
                    ImportedConnection connection = location.locate(glob, true, source);
                    if (mayBeMissing) {
                        source.put("ifMissing", "Skip");
                    }
                    source.set("format", format.json());
                    return new TaskSide(connection, fields, columns);
                })
                .toList();
        settings.finish(TUNING);
        return sides;
    }

    /**
     * Returns the glob that matches the files that DataX reads from this path.
     *
     * @param object whether the path is a key of OSS, which is never taken for a folder
     */
    private String glob(String path, boolean object) {
        String fileName = FilePaths.name(path);
        if (fileName.equals("*")) {
            return path + "*";
        }
        // These two readers match the whole path as one text, so their stars match slashes too.
        if ((object || name.startsWith("txtfile")) && path.contains("*")) {
            if (path.matches("(?s)([^*]*/)?\\*[^*/]+")) {
                return path.replace("*", "**/*");
            }
            job.note("A star in the path matches within one name, where DataX let it match subfolders too.");
        }
        if (path.endsWith("/") || path.endsWith(".")) {
            return path + "/**";
        }
        if (object || fileName.matches(".*[.*?].*")) {
            return path;
        }
        job.note("A path with no extension is taken for a folder.");
        return path + "/**";
    }

    private String path(String written) {
        // The start of a path becomes the connection's root, which takes no variable.
        Matcher start = Pattern.compile("(?s)(\\$[^/]*)(.*)").matcher(written);
        String path = start.matches()
                ? job.parameters()
                                .resolve(settings.path("path"), start.group(1))
                                .orElse("/unknown")
                        + start.group(2)
                : written;
        if (path.matches("(?s)\\w{2,}://.*")) {
            path = withoutFileSystem(path);
        }
        // A job from Windows may separate its folders with backslashes.
        return job.parameters().pathTemplate(path.matches("[A-Za-z]:.*") ? path.replace('\\', '/') : path);
    }

    /** Hadoop takes a path as a whole URL too. */
    private String withoutFileSystem(String url) {
        Optional<String> fileSystem = (hdfs ? settings.resolved("defaultFS") : Optional.<String>empty())
                .map(text -> text.replaceFirst("/+$", ""));
        if (fileSystem.isPresent() && url.startsWith(fileSystem.get() + "/")) {
            return url.substring(fileSystem.get().length());
        }
        settings.refuse("path", "is a URL, and not one within defaultFS. Give only the path on the plug-in's server.");
        return "/unknown";
    }

    /** The column's {@code type} is not needed, because a value is read as the type of its target column. */
    private ObjectNode sourceColumn(JobSection column) {
        var unused = column.get("type");
        Optional<String> field = column.resolved("name");
        Optional<String> constant = column.raw("value").map(job.parameters()::constantTemplate);
        if (!column.has("index") && constant.isEmpty() && field.isEmpty()) {
            column.refuse("index", "or value must be given.");
        }
        ObjectNode entry = column.number("index")
                .map(index -> Json.MAPPER.createObjectNode().put("position", index.intValue() + 1))
                .or(() -> constant.map(value -> TaskSide.entry("value", value)))
                .orElseGet(() -> TaskSide.entry("from", field.orElse("unknown")));
        column.finish(Set.of());
        return entry;
    }

    TaskSide target() {
        ObjectNode fields = Json.MAPPER.createObjectNode();
        ObjectNode target = fields.putObject("target").put("mode", mode());
        List<String> names = hdfs
                ? hiveColumns()
                : settings.texts("header").stream()
                        .map(column -> job.parameters()
                                .resolve(settings.path("header"), column)
                                .orElse(column))
                        .toList();
        if (format.isText() && !hdfs) {
            format.json().put("header", !names.isEmpty());
        }
        String suffix = settings.text("suffix").orElseGet(this::compressionSuffix);
        // The writer for OSS has the folder and the file's name in one key.
        Optional<String> object = name.startsWith("oss") && !settings.has("fileName")
                ? settings.require("object").text("object").or(() -> Optional.of("unknown"))
                : Optional.empty();
        String fileName = object.map(FilePaths::name)
                .orElseGet(() -> settings.require("fileName").text("fileName").orElse("unknown"));
        target.put("fileName", job.parameters().pathTemplate(fileName + suffix));
        job.note(
                "The file has the job's name for it with no random ending, and DataX's own files stay. Remove them before the first run.");
        String folder = object.map(FilePaths::folder)
                .orElseGet(() -> settings.require("path").text("path").orElse("/unknown"));
        ImportedConnection connection = location.locate(path(folder), false, target);
        target.set("format", format.json());
        settings.finish(TUNING);
        return new TaskSide(
                connection,
                fields,
                names.stream().map(column -> TaskSide.entry("to", column)).toList());
    }

    private String compressionSuffix() {
        return switch (format.isText() ? format.json().path("compression").asText() : "") {
            case "Gzip" -> ".gz";
            case "Bzip2" -> ".bz2";
            case "Zstd" -> ".zst";
            default -> "";
        };
    }

    private String mode() {
        String mode = settings.require("writeMode").resolved("writeMode").orElse("append");
        if (mode.equalsIgnoreCase("nonConflict")) {
            job.note(
                    "nonConflict became an Append, which writes each slot once. If its file's name is taken, it adds a number, where DataX failed.");
        } else if (!mode.matches("(?i)truncate|overwrite|append")) {
            settings.refuse("writeMode", "is " + mode + ". Known are truncate, overwrite, append and nonConflict.");
        }
        return mode.matches("(?i)truncate|overwrite") ? "Overwrite" : "Append";
    }

    private List<String> hiveColumns() {
        job.note(
                "Values keep the source's types, whatever the writer's columns say. Cast them in the reader's SQL where the table differs.");
        return settings.sections("column").stream()
                .map(column -> {
                    String field = column.require("name").resolved("name").orElse(column.path("name"));
                    var unused = column.get("type");
                    column.finish(Set.of());
                    return field;
                })
                .toList();
    }
}
