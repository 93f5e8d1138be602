class Order < ApplicationRecord
  belongs_to :customer, optional: true
  has_many :lines, -> { order(:id) }
  scope :recent, -> { order(id: :desc) }
  delegate :name, :email, to: :customer
  validates :total, presence: true
end

Point = Struct.new(:x, :y)

scope :admin do
end

RSpec.describe Shop::Cart, type: :model do
  let(:cart) { described_class.new }

  describe "#total" do
    it "is zero when empty" do
      expect(cart.total).to eq 0
    end
    it { is_expected.to be_empty }
  end

  def helper; end
end
