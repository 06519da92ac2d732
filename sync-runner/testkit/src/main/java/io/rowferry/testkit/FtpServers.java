package io.rowferry.testkit;

import java.nio.file.Path;
import java.util.List;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.ConcurrentLoginPermission;
import org.apache.ftpserver.usermanager.impl.WritePermission;

/** Sets up Apache FtpServer in the test's own process. */
public final class FtpServers {
    private FtpServers() {}

    /** A server with one user, who may write. Its listener, {@code default}, takes a free loopback port. */
    public static FtpServerFactory withUser(ListenerFactory listener, String name, String password, Path home)
            throws FtpException {
        listener.setServerAddress("127.0.0.1");
        listener.setPort(0);
        BaseUser user = new BaseUser();
        user.setName(name);
        user.setPassword(password);
        user.setHomeDirectory(home.toString());
        user.setAuthorities(List.of(new WritePermission(), new ConcurrentLoginPermission(0, 0)));
        FtpServerFactory factory = new FtpServerFactory();
        factory.addListener("default", listener.createListener());
        factory.getUserManager().save(user);
        return factory;
    }
}
