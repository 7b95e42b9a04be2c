import VaultKit

// Reads each set of a benchmark vault once, in a scattered order, and prints the milliseconds that took. The store is
// fresh, so opening its pages is part of the time.
let count = CommandLine.arguments.dropFirst().first.flatMap { Int($0) } ?? 10_000
let buckets = (0..<count).shuffled().map { "bucket-" + String(1_000_000 + $0).dropFirst() }
let store = try SecretStore.open()
var found = 0
let time = try ContinuousClock().measure {
    for bucket in buckets where try store.get(SecretKey<R2Credentials>(bucket, namespace: "r2"))?.bucketName == bucket {
        found += 1
    }
}
precondition(found == count, "the vault does not hold the benchmark's sets")
print(time / .milliseconds(1))
