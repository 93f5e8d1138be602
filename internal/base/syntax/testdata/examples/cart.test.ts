import { Cart } from './cart';

describe('Cart', () => {
  function total() {}

  // The usual case.
  it('adds an item, and doesn\'t round', async () => {
    const cart = new Cart();
  });

  describe.each([1, 2])(`with %i items`, (count) => {
    it.skip("sums", fakeAsync(() => {}));
    test.todo('refunds');
  });
});

test.describe(Cart.name, () => {
  test.skip(isMobile, 'too small');
  test.beforeEach(() => {});
  /a/.test('b', () => {});
});

class Page {
  constructor(
    private readonly cart: Cart,
    @Inject(RATE) public rate = 1,
    plain: string,
  ) {}
}
