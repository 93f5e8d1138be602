#import "Price.h"
#import <Foundation/Foundation.h>
@class Item;
@protocol Shipping;

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, CartState) {
    CartStateOpen,
    CartStatePaid = 4,
};

@protocol Priced <NSObject>
@optional
- (NSUInteger)total;
@end

/// A basket of items.
API_AVAILABLE(ios(13.0))
@interface Cart : NSObject <Priced> {
    @private
    NSMutableArray<Item *> *_items;
}
@property (nonatomic, copy) NSString *owner API_AVAILABLE(ios(14.0));
@property (nonatomic, copy) void (^onChange)(Cart *);
+ (instancetype)empty;
@end

@interface NSString (Shop)
- (BOOL)isSKU;
@end

@implementation Cart
@synthesize owner = _owner;

static NSUInteger roundUp(double sum) { return ceil(sum); }

/// Adds several.
- (void)addItem:(Item *)item
          count:(NSUInteger)count {
    [_items addObject:@{ @"it's": item }];
}

RCT_EXPORT_METHOD(clear:(BOOL)notify) {
}

@end

NS_ASSUME_NONNULL_END
