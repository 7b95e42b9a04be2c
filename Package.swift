// swift-tools-version: 6.2
import PackageDescription

let strict: [SwiftSetting] = [.treatAllWarnings(as: .error), .enableUpcomingFeature("ExistentialAny")]

func module(_ name: String, on dependencies: [Target.Dependency]) -> Target {
    .target(name: name, dependencies: dependencies, swiftSettings: strict)
}

func tests(_ name: String, of dependencies: [Target.Dependency]) -> Target {
    .testTarget(name: name, dependencies: dependencies + ["TestSupport"], swiftSettings: strict)
}

// The fuzz targets use @testable, which would break a plain release build if they were a library. So they are compiled
// with the test that replays them or, for Tests/Fuzz/run.sh, with libFuzzer's driver.
let fuzzing: Target =
    Context.environment["VAULT_FUZZER"] == nil
    ? .testTarget(
        name: "FuzzTests", dependencies: ["VaultCLI", "TestSupport"], path: "Tests/Fuzz",
        exclude: ["run.sh", "Driver"], swiftSettings: strict)
    : .executableTarget(
        name: "fuzzer", dependencies: ["VaultCLI"], path: "Tests/Fuzz", exclude: ["run.sh", "Replay"],
        swiftSettings: strict)

let package = Package(
    name: "vault",
    products: [
        .executable(name: "vault", targets: ["vault"]),
        .library(name: "VaultKit", targets: ["VaultKit"]),
    ],
    targets: [
        .executableTarget(name: "vault", dependencies: ["VaultCLI", "CStartup"], swiftSettings: strict),
        module("VaultCLI", on: ["VaultKit", "VaultEnvironment"]),
        module("VaultKit", on: ["VaultCore", "VaultMigration", "VaultRemote", "VaultEnvironment"]),
        module("VaultRemote", on: ["VaultCore"]),
        module("VaultMigration", on: ["VaultCore"]),
        module("VaultEnvironment", on: ["VaultCore"]),
        module("VaultCore", on: ["VaultCrypto", "VaultSystem"]),
        module("VaultCrypto", on: ["CSodium"]),
        module("VaultSystem", on: ["CShim"]),
        .target(name: "CShim"),
        .target(name: "CStartup"),
        .systemLibrary(name: "CSodium", pkgConfig: "libsodium", providers: [.apt(["libsodium-dev"])]),

        .target(name: "TestSupport", dependencies: ["VaultCore"], path: "Tests/TestSupport", swiftSettings: strict),
        fuzzing,
        .executableTarget(
            name: "LibraryBench", dependencies: ["VaultKit"], path: "Tests/LibraryBench", swiftSettings: strict),
        tests("VaultCLITests", of: ["VaultCLI"]),
        tests("VaultKitTests", of: ["VaultKit"]),
        tests("VaultCoreTests", of: ["VaultCore"]),
        tests("VaultEnvironmentTests", of: ["VaultEnvironment"]),
        tests("VaultMigrationTests", of: ["VaultMigration"]),
        tests("VaultRemoteTests", of: ["VaultRemote"]),
    ]
)
