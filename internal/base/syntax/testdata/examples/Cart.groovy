package shop.orders

import shop.tax.Rate
import static java.lang.Math.*

/** A basket of items. */
@CompileStatic
class Cart extends Base implements Priced {
    static final int MAX_ITEMS = 20
    List<Item> items = []
    private def owner
    String note

    Cart(String owner) {
        this.owner = owner
    }

    /** Sums the prices. */
    @Override
    BigDecimal total(Rate rate = null) throws IOException {
        def sum = items.sum { it.price }
        sum ==~ /it's \d+/ ? "${sum}" : 0
    }

    private static <T> Map<String, T> index(List<T> all) { [:] }

    enum State { OPEN, PAID }
}

interface Priced {
    BigDecimal total(Rate rate)
}

trait Named {
    abstract String name()
}

class CartSpec extends Specification {
    def "is zero when empty"() {
        expect:
        new Cart('a').total() == 0
    }
}

def checkout(cart) {
    println cart
}

def shipping = { cart -> 5 }

task bundle(type: Zip) {
    from 'dist'
}

tasks.register('deploy') {
    dependsOn bundle
}

pipeline {
    stages {
        stage('Build') {
            steps { sh 'make' }
        }
    }
}
