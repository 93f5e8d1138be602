ABSL_FLAG(int, port, 80, "Where to listen.");
DEFINE_string(owner, "", "Who pays.");
static LIST_HEAD(carts);

class SHOP_API MockTill final : public Till {
  Q_OBJECT
  Q_PROPERTY(int total READ total)
 public:
  MOCK_METHOD(int, Charge, (int cents), (override));
  MOCK_CONST_METHOD0(Balance, int());
  SHOP_DEPRECATED("use Charge") void Pay() LOCKS_EXCLUDED(lock_);
 private:
  int cents_ GUARDED_BY(lock_) = 0;
};

// The usual case.
TEST_F(CartTest, AddsAnItem) {
  EXPECT_EQ(1, 1);
}

TEST_SUITE("prices") {
  TEST_CASE("are rounded", "[money]") {
    SUBCASE("up") {}
  }
}

SYSCALL_DEFINE1(checkout, int, cart) { return 0; }
PHP_METHOD(Cart, clear) {}
static PyAPI_FUNC(int) count(void) { return 0; }
