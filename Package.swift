// swift-tools-version: 6.2
import PackageDescription

// The Makefile turns warnings into errors. Here, that would clash with how Xcode builds a dependency.
let strict: [SwiftSetting] = [.enableUpcomingFeature("ExistentialAny")]

let belowCore: [Target.Dependency] = ["VaultCrypto", "VaultSystem", "VaultText"]
let belowEngine: [Target.Dependency] = ["VaultEnvironment", "VaultMigration", "VaultRemote", "VaultCore"] + belowCore

// What differs between the systems lies in a folder for each.
// Only Linux has a sandbox, and so a broker. Nothing else links libcurl.
#if os(macOS)
    let otherSystem = "Linux"
    let sandboxCalls: [Target.Dependency] = []
    let linuxOnly: [Target] = []
#else
    let otherSystem = "Darwin"
    let sandboxCalls: [Target.Dependency] = ["CSandbox"]
    let linuxOnly: [Target] = [
        .executableTarget(
            name: "vault-broker",
            dependencies: [
                "VaultBroker", "VaultEnvironment", "VaultRemote", "VaultSystem", "VaultLibc", "VaultText", "CCurl",
                "CSandbox",
            ], swiftSettings: strict),
        .target(name: "CSandbox"),
        .systemLibrary(name: "CCurl"),
    ]
#endif

func module(_ name: String, on dependencies: [Target.Dependency], exclude: [String] = []) -> Target {
    .target(name: name, dependencies: dependencies, exclude: exclude, swiftSettings: strict)
}

func tests(_ name: String, of dependencies: [Target.Dependency]) -> Target {
    .testTarget(name: name, dependencies: dependencies + ["TestSupport"], swiftSettings: strict)
}

// The fuzz targets use @testable, which would break a plain release build if they were a library. So they are compiled
// with the test that replays them or, for Tests/Fuzz/run.sh, with libFuzzer's driver.
let fuzzing: Target =
    Context.environment["VAULT_FUZZER"] == nil
    ? .testTarget(
        name: "FuzzTests",
        dependencies: ["VaultCLI", "VaultProject", "VaultEngine", "VaultBroker", "TestSupport"] + belowEngine,
        path: "Tests/Fuzz",
        exclude: ["run.sh", "Driver"], swiftSettings: strict)
    : .executableTarget(
        name: "fuzzer", dependencies: ["VaultCLI", "VaultProject", "VaultEngine", "VaultBroker"] + belowEngine,
        path: "Tests/Fuzz",
        exclude: ["run.sh", "Replay"],
        swiftSettings: strict)

let package = Package(
    name: "vault",
    platforms: [.macOS(.v15)],
    products: [
        .executable(name: "vault", targets: ["vault"]),
        .library(name: "VaultKit", targets: ["VaultKit"]),
    ],
    targets: [
        .executableTarget(name: "vault", dependencies: ["VaultCLI", "CStartup"], swiftSettings: strict),
        module("VaultCLI", on: ["VaultSandbox", "VaultBroker", "VaultProject", "VaultEngine"] + belowEngine),
        module("VaultKit", on: ["VaultEngine"] + belowEngine),
        // Only this needs libyaml, so VaultKit must never depend on it.
        module("VaultProject", on: ["CYAML", "VaultEngine"] + belowEngine),
        module(
            "VaultSandbox", on: ["VaultBroker", "VaultEngine", "VaultLibc"] + belowEngine + sandboxCalls,
            exclude: [otherSystem]),
        module("VaultBroker", on: ["VaultEnvironment", "VaultRemote", "VaultCore", "VaultCrypto", "VaultText"]),
        module("VaultEngine", on: belowEngine),
        module("VaultRemote", on: ["VaultCore"] + belowCore),
        module("VaultMigration", on: ["VaultCore"] + belowCore),
        module("VaultEnvironment", on: ["VaultCore", "VaultCrypto", "VaultText"]),
        module("VaultCore", on: belowCore),
        module("VaultCrypto", on: ["CSodium", "VaultText"]),
        module("VaultSystem", on: ["VaultLibc", "VaultText"], exclude: [otherSystem]),
        module("VaultLibc", on: ["CShim"]),
        module("VaultText", on: ["VaultLibc"]),
        .target(name: "CShim", exclude: [otherSystem]),
        .target(name: "CStartup", exclude: ["layout.ld"]),
        .systemLibrary(
            name: "CSodium", pkgConfig: "libsodium", providers: [.apt(["libsodium-dev"]), .brew(["libsodium"])]),
        .systemLibrary(name: "CYAML", pkgConfig: "yaml-0.1", providers: [.apt(["libyaml-dev"]), .brew(["libyaml"])]),

        .target(
            name: "TestSupport", dependencies: ["VaultCore", "VaultLibc"] + belowCore, path: "Tests/TestSupport",
            swiftSettings: strict),
        fuzzing,
        .executableTarget(
            name: "LibraryBench", dependencies: ["VaultKit"], path: "Tests/LibraryBench", swiftSettings: strict),
        // `vault` with a seeded clock and seeded random numbers, for the model test of git.
        .executableTarget(
            name: "SeededVault", dependencies: ["VaultCLI", "CSeeded"], path: "Tests/SeededVault/Program",
            swiftSettings: strict),
        .target(name: "CSeeded", dependencies: ["CSodium"], path: "Tests/SeededVault/CSeeded"),
        tests("VaultCLITests", of: ["VaultCLI", "VaultProject", "VaultEngine"] + belowEngine),
        tests("VaultKitTests", of: ["VaultKit", "VaultEngine"] + belowEngine),
        tests("VaultProjectTests", of: ["VaultProject", "VaultEngine"] + belowEngine),
        tests("VaultEngineTests", of: ["VaultEngine"] + belowEngine),
        tests("VaultCoreTests", of: ["VaultCore"] + belowCore),
        tests("VaultEnvironmentTests", of: ["VaultEnvironment", "VaultCore"] + belowCore),
        tests("VaultMigrationTests", of: ["VaultMigration", "VaultCore"] + belowCore),
        tests("VaultRemoteTests", of: ["VaultRemote", "VaultCore"] + belowCore),
        tests("VaultBrokerTests", of: ["VaultBroker", "VaultRemote", "VaultCore"] + belowCore),
    ] + linuxOnly
)
