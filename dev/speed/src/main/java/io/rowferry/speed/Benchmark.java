package io.rowferry.speed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the works that are named, or all. docs/reference/performance.md has the method. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("rowferry-benchmark");
        Race race = new Race(folder, Integer.getInteger("runs", 3));
        Orders orders = new Orders(Integer.getInteger("rows", 2_000_000));
        Tools tools = new Tools(folder, "Disable");
        LargeTables large = new LargeTables(race, orders, tools);
        CsvFiles files = new CsvFiles(race, orders, tools);
        Lakes lakes = new Lakes(race, orders, tools);
        SmallTables small = new SmallTables(race, tools);
        Networks networks = new Networks(race, orders, tools);
        Increments increments = new Increments(race, orders, tools);
        Map<String, Runnable> works = new LinkedHashMap<>();
        works.put("routes", large::routes);
        works.put("second", new SecondRuns(race, orders, tools)::routes);
        works.put("all-changed", new SecondRuns(race, orders, tools)::allChanged);
        works.put("drifted", new SecondRuns(race, orders, tools)::drifted);
        works.put("merge", large::merge);
        works.put("dirty", large::dirty);
        works.put("shapes", new Features(race, orders, tools)::shapes);
        works.put("features", new Features(race, orders, tools)::features);
        works.put("memory", large::memory);
        works.put("files", files::speed);
        works.put("files-memory", files::memory);
        works.put("lake", lakes::speed);
        works.put("lake-memory", lakes::memory);
        works.put("lake-merge", lakes::merge);
        works.put("small", small::one);
        works.put("start", new Installations(race, tools)::start);
        works.put("many", small::many);
        works.put("whole", new WholeDatabase(race, tools)::copy);
        works.put("tls", networks::tls);
        works.put("latency", networks::latency);
        works.put("throttled", networks::throttled);
        works.put("throttled-target", networks::throttledTarget);
        works.put("rate", networks::rate);
        works.put("increment", increments::cursor);
        works.put("triggers", increments::triggers);
        Logs logs = new Logs(race, orders, tools);
        works.put("log-subscription", logs::subscription);
        works.put("log-replica", logs::replica);
        works.put("log-few", logs::fewChanges);
        works.put("log-idle", logs::noChanges);
        works.put("log-memory", logs::oneTransaction);
        if (!works.keySet().containsAll(List.of(args))) {
            System.err.println("usage: dev/benchmark [" + String.join("|", works.keySet()) + "]...");
            System.exit(2);
        }
        System.out.println(
                "| work | tool | wall s | CPU s | peak MB | wall, against the first | |\n|---|---|---|---|---|---|---|");
        (args.length == 0 ? works.keySet() : List.of(args))
                .forEach(work -> requireNonNull(works.get(work)).run());
        try (Stream<Path> left = Files.walk(folder)) {
            left.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
    }
}
