package io.rowferry.cli.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.rowferry.api.run.Json;
import io.rowferry.api.run.PodEnvironment;
import io.rowferry.api.run.RunProgress;
import io.rowferry.engine.pump.Progress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a run's progress, as metrics to Prometheus and as JSON to the operator. Most runs end before it starts to
 * listen, and pay nothing for it.
 */
final class ProgressServer extends TimerTask {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressServer.class);

    /** Less than the delay of the pod's readiness probe, and of the operator's first request. */
    private static final long DELAY_MILLIS = 5_000;

    private final String task;
    private final Supplier<Progress> progress;

    private ProgressServer(String task, Supplier<Progress> progress) {
        this.task = task;
        this.progress = progress;
    }

    /** Schedules the server's start, if the operator has asked for one. The server ends with the process. */
    static void startLater(String task, Supplier<Progress> progress) {
        if (System.getenv(PodEnvironment.ADDRESS) != null && System.getenv(PodEnvironment.PORT) != null) {
            new Timer("progress-server", true).schedule(new ProgressServer(task, progress), DELAY_MILLIS);
        }
    }

    @Override
    public void run() {
        try {
            HttpServer server = HttpServer.create(
                    new InetSocketAddress(
                            System.getenv(PodEnvironment.ADDRESS),
                            Integer.parseInt(System.getenv(PodEnvironment.PORT))),
                    0);
            serve(server, "/metrics", "text/plain; version=0.0.4; charset=utf-8", this::metrics);
            String uid = System.getenv(PodEnvironment.POD_UID);
            if (uid != null) {
                serve(server, RunProgress.path(uid), "application/json", this::json);
            }
            server.start();
        } catch (IOException e) {
            LOG.warn("{}: cannot serve its progress, and goes on without: {}", task, e.getMessage());
        }
    }

    private static void serve(HttpServer server, String path, String contentType, Supplier<String> text) {
        server.createContext(path, exchange -> {
            try (exchange) {
                byte[] body = text.get().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", contentType);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }

    private String json() {
        Progress now = progress.get();
        return Json.write(new RunProgress(now.rowsRead(), now.expectedRows(), now.drained(), now.blockedOn()));
    }

    private String metrics() {
        Progress now = progress.get();
        return series("rows_read_total", "counter", "Rows that this attempt has read.", now.rowsRead())
                + series("bytes_read_total", "counter", "Bytes that this attempt has read.", now.bytesRead())
                + series("rows_rejected_total", "counter", "Dirty rows of this attempt.", now.rowsRejected())
                + series("rows_expected", "gauge", "The source's guess at its rows, or 0.", now.expectedRows())
                + series("publishing", "gauge", "1 once every row has been read.", now.drained() ? 1 : 0);
    }

    /** The labels are names of Kubernetes objects, so they have nothing to escape. */
    private String series(String name, String type, String help, long value) {
        return """
                # HELP %1$s %2$s
                # TYPE %1$s %3$s
                %1$s{resource_namespace="%4$s",task="%5$s"} %6$s
                """.formatted(
                        "rowferry_run_" + name,
                        help,
                        type,
                        System.getenv().getOrDefault(PodEnvironment.NAMESPACE, ""),
                        task,
                        value);
    }
}
