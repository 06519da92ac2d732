package io.rowferry.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Ports;
import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a MiniDFSCluster whose second NameNode is the active one. */
class HdfsStoreIT extends StoreContract {
    private static MiniDFSCluster cluster;
    private static FileSystem admin;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        cluster = new MiniDFSCluster.Builder(new Configuration(), home.toFile())
                .nnTopology(MiniDFSNNTopology.simpleHATopology())
                .build();
        cluster.transitionToActive(1);
        admin = cluster.getFileSystem(1);
        admin.mkdirs(new org.apache.hadoop.fs.Path("/data"));
        admin.setOwner(new org.apache.hadoop.fs.Path("/data"), "rowferry", null);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private String root() {
        return "/data/" + folder.getFileName();
    }

    private Endpoint endpoint(String address) {
        return Endpoints.of("type: hdfs, root: " + root() + ", " + address, null, null);
    }

    private Endpoint at(int port, String more) {
        return endpoint("host: 127.0.0.1, port: " + port + more);
    }

    @Override
    Endpoint fresh() {
        return at(cluster.getNameNodePort(1), "");
    }

    @Test
    void findsTheActiveNameNodeOfANameService() throws IOException {
        given("t.csv", "a\n1\n");
        Endpoint service = endpoint(
                "host: lake, properties: {dfs.ha.namenodes.lake: 'a,b', dfs.replication: '2', dfs.namenode.rpc-address.lake.a: '127.0.0.1:"
                        + cluster.getNameNodePort(0) + "', dfs.namenode.rpc-address.lake.b: '127.0.0.1:"
                        + cluster.getNameNodePort(1) + "'}");
        Sync.of(in(), "path: t.csv", service, "mode: Append").copies();
        assertThat(admin.getFileStatus(new org.apache.hadoop.fs.Path(root(), "t.csv"))
                        .getReplication())
                .isEqualTo((short) 2);
    }

    @Test
    void leavesAFileThatIsStillOpenHoweverOldItLooks() throws Exception {
        var file = new org.apache.hadoop.fs.Path(root(), "t.csv");
        Sync load = Sync.of(fresh(), "path: '*.csv'", database(), "table: t, mode: Append");
        Sync once = load.with("incremental: {files: {minAge: 1m}}");
        sql("CREATE TABLE t (a INTEGER)");
        try (FSDataOutputStream out = admin.create(file)) {
            out.write("a\n1\n2".getBytes(UTF_8));
            out.hflush();
            admin.setTimes(file, 1, -1);
            assertThat(once.succeeds().rowsRead()).isZero();
            load.fails("SourceChanged", "still being written");
            out.write('3');
        }
        admin.setTimes(file, 1, -1);
        once.succeeds();
        assertThat(sql("SELECT a FROM t")).containsExactly("1", "23");
    }

    @Test
    void namesWhatIsWrong() throws IOException {
        given("t.csv", "a\n1\n");
        Endpoint stranger = at(cluster.getNameNodePort(1), ", properties: {hadoop.user.name: stranger}");
        Sync.of(in(), "path: t.csv", stranger, "mode: Append").fails("PermissionDenied", "user=stranger");
        Sync.of(in(), "path: t.csv", fresh(), "mode: Append, fileName: 'a:b.csv'")
                .fails("InvalidSpec", "colon");
        refuses(at(cluster.getNameNodePort(0), ""), "Unreachable", "standby");
        refuses(at(Ports.free(), ""), "Unreachable", "refused");
    }

    @Test
    void saysThatItHasNoKerberos() throws IOException {
        Configuration secure = new Configuration();
        secure.set("hadoop.security.authentication", "kerberos");
        Server server = new Server("127.0.0.1", 0, null, 1, secure) {
            @Override
            public Writable call(RPC.RpcKind kind, String protocol, Writable request, long time) {
                throw new AssertionError("Nobody gets past the login");
            }
        };
        server.start();
        try {
            refuses(at(server.getPort(), ""), "InvalidSpec", "Kerberos");
        } finally {
            server.stop();
        }
    }
}
