package io.rowferry.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A proxy to a port on loopback. Until it is started it drops every connection, like one that has no routes yet. */
final class LateProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile boolean started;

    LateProxy(int serverPort) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    if (started) {
                        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                        threads.execute(() -> forward(client, server));
                        threads.execute(() -> forward(server, client));
                    } else {
                        client.close();
                    }
                }
            } catch (IOException closed) {
                threads.shutdown();
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    void start() {
        started = true;
    }

    private static void forward(Socket from, Socket to) {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException closed) {
            // The other direction has ended first.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
