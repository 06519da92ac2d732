<configuration>
  <include resource="logback-${ROWFERRY_LOG_FORMAT:-text}.xml"/>
  <logger name="io.rowferry" level="${ROWFERRY_LOG_LEVEL:-INFO}"/>
  <logger name="io.javaoperatorsdk.operator.LeaderElectionManager" level="INFO"/>
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <!-- It prints a stack trace at every try to list a missing namespace. The operator logs failed watches itself. -->
  <logger name="io.fabric8.kubernetes.client.informers.impl.cache.Reflector" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
