package io.rowferry.jdbc.postgresql;

import io.rowferry.engine.connector.TlsTrust;
import org.postgresql.ssl.WrappedFactory;

/** Trusts the authorities of {@code tls.ca} and no others. The driver makes it by name, and checks the host itself. */
public final class PrivateCaFactory extends WrappedFactory {
    public PrivateCaFactory(String pem) {
        factory = TlsTrust.context(pem).getSocketFactory();
    }
}
