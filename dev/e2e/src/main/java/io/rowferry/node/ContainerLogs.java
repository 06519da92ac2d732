package io.rowferry.node;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Answers the API server's requests for {@code kubectl logs}, with {@code --tail}, {@code --limit-bytes} and {@code -f}. */
final class ContainerLogs implements HttpHandler {
    static final String PATH = "/containerLogs/";

    /** The log files hold no times, and no mark where a container was restarted. */
    private static final Set<String> UNSUPPORTED = Set.of("previous", "timestamps", "sinceSeconds", "sinceTime");

    private final NodeFolders folders;
    private final Collection<PodWorker> workers;

    ContainerLogs(NodeFolders folders, Collection<PodWorker> workers) {
        this.folders = folders;
        this.workers = workers;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!comesFromApiServer(exchange)) {
                refuse(exchange, HttpURLConnection.HTTP_UNAUTHORIZED, "Only the API server may read logs.");
                return;
            }
            String path = exchange.getRequestURI().getPath();
            String container = path.substring(path.lastIndexOf('/') + 1);
            Map<String, String> options = options(exchange);
            PodWorker worker = workers.stream()
                    .filter(each -> path.equals(PATH + each.namespaceAndName() + "/" + container))
                    .findFirst()
                    .orElse(null);
            if (worker == null || worker.isSilent()) {
                refuse(exchange, HttpURLConnection.HTTP_UNAVAILABLE, "The pod's node does not answer.");
            } else if (UNSUPPORTED.stream().anyMatch(options::containsKey)) {
                refuse(
                        exchange,
                        HttpURLConnection.HTTP_BAD_REQUEST,
                        "The local node does not know --previous, --since and --timestamps.");
            } else if (!Sidecars.mainContainer(worker.pod()).getName().equals(container)) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, -1);
            } else if (!Files.exists(folders.log(worker.pod()))) {
                refuse(exchange, HttpURLConnection.HTTP_BAD_REQUEST, "The container is waiting to start.");
            } else {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, 0);
                send(worker, options, exchange.getResponseBody());
            }
        } catch (InterruptedException nodeIsStopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void send(PodWorker worker, Map<String, String> options, OutputStream body)
            throws IOException, InterruptedException {
        Path file = folders.log(worker.pod());
        long room = Long.parseLong(options.getOrDefault("limitBytes", Long.toString(Long.MAX_VALUE)));
        String tailLines = options.get("tailLines");
        boolean follow = "true".equals(options.get("follow"));
        try (InputStream log = Files.newInputStream(file)) {
            byte[] text = tailLines == null ? log.readAllBytes() : tail(log.readAllBytes(), Long.parseLong(tailLines));
            while (room > 0 && (follow || text.length > 0)) {
                body.write(text, 0, (int) Math.min(room, text.length));
                body.flush();
                room -= text.length;
                text = new byte[0];
                if (follow) {
                    Thread.sleep(200);
                    follow = worker.process().filter(ProcessHandle::isAlive).isPresent();
                    text = log.readAllBytes();
                }
            }
        }
    }

    private static byte[] tail(byte[] text, long lines) {
        int start = text.length;
        for (long line = 0; line < lines && start > 0; line++) {
            do {
                start--;
            } while (start > 0 && text[start - 1] != '\n');
        }
        return Arrays.copyOfRange(text, start, text.length);
    }

    private static Map<String, String> options(HttpExchange exchange) {
        Map<String, String> options = new HashMap<>();
        for (String option :
                Objects.toString(exchange.getRequestURI().getQuery(), "").split("&", -1)) {
            String[] parts = option.split("=", 2);
            options.put(parts[0], parts[parts.length - 1]);
        }
        return options;
    }

    private static boolean comesFromApiServer(HttpExchange exchange) {
        try {
            return ((HttpsExchange) exchange).getSSLSession().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException noCertificate) {
            return false;
        }
    }

    private static void refuse(HttpExchange exchange, int code, String message) throws IOException {
        byte[] body = message.getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(code, body.length);
        exchange.getResponseBody().write(body);
    }
}
