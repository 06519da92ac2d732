package io.rowferry.jdbc.postgresql;

import io.rowferry.engine.connector.TlsTrust;
import org.postgresql.ssl.WrappedFactory;

/**
 * Trusts only the authorities of {@code tls.ca}. The driver creates it by its class name, and checks the host name
 * itself.
 */
public final class PrivateCaFactory extends WrappedFactory {
    public PrivateCaFactory(String pem) {
        factory = TlsTrust.context(pem).getSocketFactory();
    }
}
