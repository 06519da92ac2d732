package io.rowferry.cli.datax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.validation.SizeLimits;
import io.rowferry.api.variables.Variables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns one job into its tasks. */
final class JobTranslator {
    private static final Pattern RELATIONAL = Pattern.compile(
            "(mysql|drds|postgresql|gpdb|gpdbjdbc|greenplum|adbpg|oracle|sqlserver|rdbms|db2|sqlite|kingbasees|gaussdb|opengauss|oceanbasev10|sybase|clickhouse|starrocks|doris|tidb|dm|hana|gbase8a)(reader|writer)|hivereader");

    private static final Pattern FILES = Pattern.compile("(txtfile|ftp|hdfs|oss)(reader|writer)");

    private static final int MAX_SIZE = 4 << 20;

    private final Path file;
    private final JobContext job;

    private JobTranslator(Path file, JobContext job) {
        this.file = file;
        this.job = job;
    }

    /** A job with obstacles may still yield tasks. They serve only to find the obstacles that validation knows of. */
    static List<ImportedTask> translate(Path file, ImportOptions options, JobFindings findings) {
        try {
            return new JobTranslator(file, new JobContext(options, findings)).translate();
        } catch (UntranslatableException e) {
            findings.obstacle(String.valueOf(e.getMessage()));
            return List.of();
        }
    }

    private List<ImportedTask> translate() {
        JobSection root = JobFile.read(file, job);
        JobSection body = root.section("job");
        List<JsonNode> contents = body.items("content");
        if (contents.isEmpty()) {
            throw new UntranslatableException("The file has no job.content, so it is no DataX job.");
        }
        if (contents.size() > 1) {
            job.note("DataX runs only the first entry of job.content, so the others are left out.");
        }
        JobSection content = new JobSection(job, "", contents.get(0));
        JobSection reader = content.section("reader");
        JobSection writer = content.section("writer");
        List<TaskSide> targets = plugin(writer)
                .map(name -> targets(name, writer.section("parameter")))
                .orElse(List.of());
        ReaderTransformers transformers = new ReaderTransformers(content);
        List<TaskSide> sources = plugin(reader)
                .map(name -> sources(name, reader.section("parameter"), transformers, targets))
                .orElse(List.of());
        DatabasePlugin.passOnSessionZone(reader.section("parameter"), targets);
        DatabasePlugin.passOnSessionZone(writer.section("parameter"), sources);
        ObjectNode channel = ChannelSettings.channel(body.section("setting"), root.section("core"));
        root.leaveOut("core", "tunes DataX, and only its limits on a channel's speed have a meaning here.");
        ConversionSettings.check(root.section("common"));
        Stream.of(reader, writer).forEach(section -> section.get("parameter"));
        Stream.of(reader, writer, content).forEach(section -> section.finish(Set.of()));
        body.leaveOut("settings", "is left out: DataX uses only job.setting.");
        body.finish(Set.of("name"));
        root.leaveOut("setting", "is left out: DataX uses only job.setting.");
        root.finish(Set.of("entry"));
        noteParameters();
        if (sources.isEmpty() || targets.isEmpty()) {
            return List.of();
        }
        if (targets.size() > 1 && targets.size() != sources.size()) {
            job.obstacle("The writer has " + targets.size() + " tables and the reader " + sources.size()
                    + ". DataX deals rows out among them by chance, which a task cannot do.");
            return List.of();
        }
        return tasks(sources, targets, channel);
    }

    private static Optional<String> plugin(JobSection side) {
        Optional<String> name = side.require("name").resolved("name").map(text -> text.toLowerCase(Locale.ROOT));
        if (name.isPresent()
                && !RELATIONAL.matcher(name.get()).matches()
                && !FILES.matcher(name.get()).matches()) {
            side.refuse(
                    "name",
                    "is " + name.get()
                            + ", which has no translation. docs/guides/datax.md lists the plug-ins that have one.");
            return Optional.empty();
        }
        return name;
    }

    private static List<TaskSide> targets(String plugin, JobSection settings) {
        return FILES.matcher(plugin).matches()
                ? List.of(new FilePlugin(plugin, settings).target())
                : new DatabaseWriter(plugin, settings).sides();
    }

    private static List<TaskSide> sources(
            String plugin, JobSection settings, ReaderTransformers transformers, List<TaskSide> targets) {
        if (FILES.matcher(plugin).matches()) {
            transformers.refuseForFiles();
            return new FilePlugin(plugin, settings).sources();
        }
        int written = targets.isEmpty() ? 0 : targets.get(0).columns().size();
        return new DatabaseReader(plugin, settings, transformers).sides(targets.size(), written);
    }

    private void noteParameters() {
        job.parameters().variables().forEach((name, value) -> {
            if (value.equals(JobParameters.UNSET)) {
                job.note("The parameter " + name + " has no value, so the task is refused until you set variables."
                        + name
                        + ". For a date that moves with the schedule, write ${slot-1d:yyyy-MM-dd} in its place.");
            }
        });
        if (job.parameters().given("bizdate").isPresent()) {
            job.note("In SQL and paths, -Dbizdate is not used: ${bizdate} is the day before each run's slot.");
        }
    }

    private List<ImportedTask> tasks(List<TaskSide> sources, List<TaskSide> targets, ObjectNode channel) {
        String stem = file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
        List<ImportedTask> tasks = new ArrayList<>();
        long size = 0;
        for (int i = 0; i < sources.size(); i++) {
            TaskSide source = sources.get(i);
            TaskSide target = targets.get(targets.size() == 1 ? 0 : i);
            ObjectNode spec = spec(source, target, channel);
            if (sources.size() > targets.size()) {
                shareTarget(spec.withObjectProperty("target"), i + 1);
            }
            size += SizeLimits.size(spec);
            if (size > MAX_SIZE) {
                throw new UntranslatableException(
                        "The job's tasks would have more than " + MAX_SIZE + " characters in all. Split the job.");
            }
            if (!List.of(source.connection(), target.connection()).contains(ImportedConnection.UNKNOWN)) {
                tasks.add(new ImportedTask(
                        file,
                        sources.size() == 1 ? stem : stem + "-" + (i + 1),
                        source.connection(),
                        target.connection(),
                        spec,
                        job.findings().notes()));
            }
        }
        return tasks;
    }

    /** For one of several tasks that the job's single target needs. Among files, each task gets a file of its own. */
    private void shareTarget(ObjectNode target, int number) {
        if (target.has("fileName")) {
            target.put("fileName", target.path("fileName").asText().replaceFirst("(\\.\\w+)*$", "-" + number + "$0"));
        } else if (target.has("preSql")
                || target.has("postSql")
                || target.path("mode").asText().equals("Overwrite")) {
            job.obstacle(
                    "Each of the reader's databases or paths needs a task of its own, and emptying the target, preSql or postSql would happen with each. Write these tasks by hand, with target.shared and an overwriteWhere that marks each one's rows.");
            target.put("mode", "Append").remove("overwriteWhere");
        }
    }

    private ObjectNode spec(TaskSide source, TaskSide target, ObjectNode channel) {
        ObjectNode spec = Json.MAPPER.createObjectNode();
        spec.putObject("source").put("connection", "").setAll((ObjectNode)
                source.fields().path("source"));
        ObjectNode written = spec.putObject("target").put("connection", "");
        written.setAll((ObjectNode) target.fields().path("target").deepCopy());
        // Validation wants to be told that one day's rows are really meant to replace the whole target.
        if (written.path("mode").asText().equals("Overwrite")
                && !written.has("overwriteWhere")
                && Variables.usesTime(spec.path("source").toString())
                && !Variables.usesTime(written.toString())) {
            written.put("overwriteWhere", "true");
        }
        String key = job.options()
                .keys()
                .get(ImportedConnection.withoutCaseFilters(written.path("table").asText()));
        if (key != null && !written.has("key")) {
            DatabaseReader.items(key).forEach(written.withArrayProperty("key")::add);
        }
        List<ObjectNode> names = target.columns().isEmpty() && written.has("fileName")
                ? IntStream.rangeClosed(1, source.columns().size())
                        .mapToObj(i -> TaskSide.entry("to", "column" + i))
                        .toList()
                : target.columns();
        spec.set("columns", columns(source.columns(), names));
        if (source.fields().has("incremental")) {
            spec.set("incremental", source.fields().path("incremental"));
        }
        if (!channel.isEmpty()) {
            spec.set("channel", channel.deepCopy());
        }
        job.parameters()
                .variables()
                .forEach((name, value) -> spec.withObjectProperty("variables").put(name, value));
        return spec.put("suspend", true);
    }

    /** DataX pairs columns by position, whatever their names. */
    private ObjectNode columns(List<ObjectNode> read, List<ObjectNode> written) {
        if (written.isEmpty()) {
            if (IntStream.range(0, read.size())
                    .anyMatch(i -> read.get(i).path("position").asInt() != i + 1)) {
                job.obstacle("The reader picks columns of a file, and the writer has *. List the writer's columns.");
            }
            return TaskSide.entry("match", "ByPosition");
        }
        if (!read.isEmpty() && read.size() != written.size()) {
            job.obstacle("The reader has " + read.size() + " columns and the writer " + written.size()
                    + ". Give both the same number.");
            return TaskSide.entry("match", "ByPosition");
        }
        ObjectNode columns = TaskSide.entry("match", "Explicit");
        for (int i = 0; i < written.size(); i++) {
            ObjectNode entry = columns.withArrayProperty("map").addObject();
            entry.setAll(read.isEmpty() ? Json.MAPPER.createObjectNode().put("position", i + 1) : read.get(i));
            if (!entry.path("from").equals(written.get(i).path("to"))) {
                entry.setAll(written.get(i));
            }
        }
        return columns;
    }
}
