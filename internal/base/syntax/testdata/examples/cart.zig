//! A basket of items.
const std = @import("std");
const Allocator = std.mem.Allocator;
pub const price = @import("price.zig");

pub const max_items: usize = 20;
var carts_made = 0;

/// Where an order stands.
pub const State = enum(u8) { open, paid = 4, @"in transit" };

pub const Error = error{
    Full,
    Empty,
};

pub const Cart = struct {
    /// Who pays.
    owner: []const u8 = "",
    items: std.ArrayList(u32),

    /// Sums the prices.
    pub fn total(self: *const Cart) error{Empty}!u32 {
        const usage =
            \\it's { open
        ;
        return sum(self.items, usage);
    }
};

pub fn Stack(comptime T: type) type {
    return struct {
        top: ?T,
        fn pop(self: *@This()) ?T {
            return self.top;
        }
    };
}

extern "c" fn shop_hash(data: [*]const u8) u32;

comptime {
    _ = price;
}

test "total is zero when empty" {
    try std.testing.expect(true);
}
