package io.rowferry.cli.datax;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.FilePaths;
import io.rowferry.api.spec.HdfsProperties;
import io.rowferry.api.spec.Tls;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Translates where a plug-in's files are: its server, and its paths on that server. */
final class FileLocation {
    private final JobSection settings;
    private final JobContext job;

    /** It has no root yet, since that depends on the path. */
    private final ImportedConnection server;

    FileLocation(String plugin, JobSection settings) {
        this.settings = settings;
        job = settings.job();
        server = switch (plugin.replaceFirst("(reader|writer)$", "")) {
            case "hdfs" -> HdfsSettings.connection(settings);
            case "ftp" -> ftp();
            case "oss" -> bucket();
            default -> ImportedConnection.of(TaskSide.entry("type", "file"), "", "");
        };
    }

    private ImportedConnection ftp() {
        Optional<String> host = settings.require("host").resolved("host");
        Optional<String> protocol =
                settings.require("protocol").resolved("protocol").map(text -> text.toLowerCase(Locale.ROOT));
        ObjectNode spec = TaskSide.entry("type", protocol.orElse("")).put("host", host.orElse(""));
        settings.number("port").ifPresent(port -> spec.put("port", port.intValue()));
        ImportedConnection connection =
                ImportedConnection.of(spec, settings.secret("username"), settings.secret("password"));
        if (host.isEmpty() || protocol.isEmpty()) {
            return ImportedConnection.UNKNOWN;
        }
        if (protocol.get().equals("ftp")) {
            spec.putObject("tls")
                    .set("mode", Json.MAPPER.valueToTree(job.options().tls()));
            if (job.options().tls() == Tls.Mode.VERIFY_FULL) {
                job.note(
                        "DataX used FTP without TLS. The connection has Rowferry's default, tls.mode: VerifyFull. For a server without TLS, set tls.mode: Disable, or import with --tls Disable.");
            }
            return connection;
        }
        if (!protocol.get().equals("sftp")) {
            settings.refuse("protocol", "must be ftp or sftp.");
        } else if (!job.options().hostKeys().containsKey(host.get())) {
            job.obstacle(
                    "DataX trusts any SFTP server, and a connection only the one whose key it has. Import with --host-key \""
                            + host.get() + "=$(ssh-keyscan " + host.get() + ")\".");
        } else {
            spec.put("hostKey", job.options().hostKeys().get(host.get()));
            return connection;
        }
        return ImportedConnection.UNKNOWN;
    }

    /** Alibaba's OSS also speaks the protocol of S3. */
    private ImportedConnection bucket() {
        Optional<String> endpoint = settings.require("endpoint").resolved("endpoint");
        Optional<String> bucket = settings.require("bucket").resolved("bucket");
        ObjectNode spec = TaskSide.entry("type", "s3")
                .put("endpoint", "https://" + endpoint.orElse("").replaceFirst("^https?://", ""))
                .put("root", bucket.orElse(""));
        job.note("OSS is reached through its S3 interface, over https. Rowferry has not been tested against it.");
        ImportedConnection connection =
                ImportedConnection.of(spec, settings.secret("accessId"), settings.secret("accessKey"));
        return endpoint.isEmpty() || bucket.isEmpty() ? ImportedConnection.UNKNOWN : connection;
    }

    /**
     * Splits a path into a connection and the rest, which it puts into {@code side}. The connection's root is the path's
     * first two folders, so that neighbouring jobs share it.
     *
     * @param endsInFile whether the path's last name is that of files, and not of a folder
     */
    ImportedConnection locate(String path, boolean endsInFile, ObjectNode side) {
        boolean absolute = path.startsWith("/");
        List<String> names = Stream.of(path.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        long fixed = names.stream()
                .limit(Math.max(0, names.size() - (endsInFile ? 1 : 0)))
                .takeWhile(name -> !name.matches("(?s).*[*?$].*"))
                .count();
        // A task's path cannot lead upwards, so the root takes any such step.
        int depth = server.spec().has("root") ? 0 : (int) Math.min(fixed, Math.max(2, names.lastIndexOf("..") + 1));
        if (depth < names.size()) {
            side.put("path", String.join("/", names.subList(depth, names.size())));
        }
        if (server.equals(ImportedConnection.UNKNOWN) || server.spec().has("root")) {
            return server;
        }
        String root = String.join("/", names.subList(0, depth));
        if (absolute) {
            root = "/" + root;
        } else if (server.type().equals("hdfs")) {
            root = FilePaths.join(
                    "/user/"
                            + server.spec()
                                    .path("properties")
                                    .path(HdfsProperties.USER)
                                    .asText("rowferry"),
                    root);
        } else if (server.type().equals("file")) {
            job.note(
                    "The path is relative, so the connection's root starts at the working directory. For a cluster, make it a folder on a volume.");
        }
        return new ImportedConnection(
                server.spec().deepCopy().put("root", root.isEmpty() ? "." : root), server.login());
    }
}
