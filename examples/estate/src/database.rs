//! PostgreSQL, which only the private network can reach.

use ironform::prelude::*;
use ironform::terraform::OutputRef;
use ironform_provider_google::{
    sql_database::SqlDatabase, sql_database_instance::SqlDatabaseInstance, sql_user::SqlUser,
};

use crate::environment::Environment;
use crate::network::Network;

pub struct Database {
    pub stack: Stack,
    pub host: OutputRef<String>,
    pub password: OutputRef<String>,
}

pub fn stack(environment: &Environment, network: &Network) -> Database {
    let mut stack = environment.stack("database");
    let upstream = stack.remote_state("network", &network.stack);
    let password = stack.variable("database_password", Variable::<String>::new().sensitive());

    let (tier, availability) = match environment.is_production {
        true => ("db-custom-4-16384", "REGIONAL"),
        false => ("db-custom-1-3840", "ZONAL"),
    };
    let instance = stack.add(
        "main",
        SqlDatabaseInstance::builder()
            .name("shop")
            .database_version("POSTGRES_16")
            .deletion_protection(environment.is_production)
            .settings_with(|s| {
                s.tier(tier)
                    .edition("ENTERPRISE")
                    .availability_type(availability)
                    .backup_configuration_with(|b| b.enabled(true).start_time("02:00"))
                    .ip_configuration_with(|ip| {
                        ip.ipv4_enabled(false)
                            .private_network(upstream.get(&network.network))
                    })
            }),
    );
    stack.add(
        "shop",
        SqlDatabase::builder()
            .name("shop")
            .instance(instance.name()),
    );
    stack.add(
        "shop",
        SqlUser::builder()
            .name("shop")
            .instance(instance.name())
            .password(&password),
    );
    Database {
        host: stack.output("host", instance.private_ip_address()),
        password: stack.output("password", Output::new(password).sensitive()),
        stack,
    }
}
