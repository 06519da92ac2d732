/**
 * Says why a run failed, with the reasons and exit statuses that users see. It depends on no other part of the engine.
 */
package io.rowferry.engine.failure;
