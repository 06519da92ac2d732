/**
 * The rules that hold for every target. A connector's tests inherit them all by extending {@link
 * io.rowferry.testkit.contract.TargetContract}. Each subject is an interface of its own.
 *
 * <p>A rule gives a task's fields and looks at the results through a reader that is not Rowferry's. It names no part of
 * the engine, so that the engine can be rebuilt underneath it.
 */
@NullUnmarked
package io.rowferry.testkit.contract;

import org.jspecify.annotations.NullUnmarked;
