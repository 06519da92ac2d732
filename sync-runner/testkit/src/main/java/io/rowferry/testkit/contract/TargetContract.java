package io.rowferry.testkit.contract;

/** Every rule for targets. A subclass says which target they are tried on. */
public abstract class TargetContract extends WithTarget
        implements ModesContract,
                SlotsContract,
                KillsContract,
                DriftContract,
                DirtyRowsContract,
                WithheldColumnsContract,
                MasksContract,
                LeaksContract,
                StateContract,
                ValuesContract {}
