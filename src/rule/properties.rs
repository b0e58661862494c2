bitflags::bitflags! {
    /// What a handler promises about itself. Strategies choose from these promises alone.
    ///
    /// A false promise gives wrong answers; [`audit`](crate::audit) looks for one.
    ///
    /// [`SIMPLE`](Self::SIMPLE), [`FLOOR`](Self::FLOOR), [`WALL`](Self::WALL) and [`PICKUP`](Self::PICKUP)
    /// are frozen sets. A promise that a later release adds never joins them, so a handler that
    /// declares one of them never comes to promise more than it did.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Properties: u32 {
        /// Reads nothing but the direction, the inventory, the time, the heading, its numbers and
        /// facts of the whole level. Changes nothing but the inventory, the cost and its own cell,
        /// and never warps the walker.
        const LOCAL = 1;
        /// Never changes a cell, not even its own.
        const STAYS = 1 << 1;
        /// Ignores the direction, lets the walker leave freely, and neither moves the walker on
        /// nor offers a jump.
        const UNDIRECTED = 1 << 2;
        /// Holding more never hurts: a walker who holds more gets the same outcome wherever one
        /// who holds less gets through, at no higher cost, and still holds at least as much
        /// afterwards. Never moves the walker on.
        const MONOTONE = 1 << 3;
        /// Never takes a kept key away.
        const KEEPS_KEYS = 1 << 4;
        /// Never lowers a counter or a slot.
        const KEEPS_COUNTS = 1 << 5;
        /// What is held may decide whether the walker gets through, but not what that costs,
        /// gives or takes.
        const STEADY = 1 << 6;

        /// A cell that at most checks for items and hands some out: all of the above.
        const SIMPLE = (1 << 7) - 1;
        /// Plain ground: always lets the walker in and does nothing.
        const FLOOR = 1 << 7 | Self::SIMPLE.bits();
        /// Never lets the walker in.
        const WALL = 1 << 8 | Self::SIMPLE.bits();
        /// Always lets the walker in at the usual cost, gives the same items every time, and is
        /// then [taken](crate::Step::take). Only the carrying limit can leave it lying.
        const PICKUP = 1 << 9 | Self::SIMPLE.bits() & !Self::STAYS.bits();

        /// Reads and changes no item but those that it asked [`Setup`](crate::Setup) for.
        const NAMED_ITEMS = 1 << 16;
        /// A block. Entering it pushes it into the cell ahead, or is refused, and only that cell
        /// decides which. It goes onto any plain floor that has no walker, and otherwise only onto
        /// tiles that it asked [`Setup`](crate::Setup) for. It changes no other cell, touches no
        /// item, never moves the walker on, and offers no jump. What a push costs depends on no other
        /// cell.
        const PUSHABLE = 1 << 17;
    }
}
