//! Each vendor's rules for the variables that hide and reorder GPUs.

use super::{Error, Result, Vendor};

/// What a reader of a list does when it meets a GPU for the second time.
enum Repeat {
    Refuse,
    Stop,
    Skip,
}

/// The physical index of each GPU that the process sees, of the node's `count`, in its order.
pub(super) fn select(
    vendor: Vendor,
    count: usize,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Vec<usize>> {
    let all = (0..count).collect();
    if vendor == Vendor::Nvidia {
        return filter(all, variable("CUDA_VISIBLE_DEVICES"), Repeat::Refuse);
    }
    // HIP numbers the GPUs that ROCr, the layer below it, has left. It takes an empty value for
    // an unset one, and reads CUDA's variable if its own is unset.
    let below = filter(all, variable("ROCR_VISIBLE_DEVICES"), Repeat::Stop)?;
    let list = ["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"]
        .into_iter()
        .find_map(|name| variable(name).filter(|list| !list.is_empty()));
    filter(below, list, Repeat::Skip)
}

fn filter(gpus: Vec<usize>, list: Option<String>, repeat: Repeat) -> Result<Vec<usize>> {
    let Some(list) = list else { return Ok(gpus) };
    let mut visible = Vec::new();
    // An entry that names no GPU, such as -1, ends the list.
    for gpu in list.split(',').map_while(|entry| gpus.get(entry.trim().parse::<usize>().ok()?)) {
        match (visible.contains(gpu), &repeat) {
            (false, _) => visible.push(*gpu),
            (true, Repeat::Refuse) => return Err(Error::InvalidDevice),
            (true, Repeat::Stop) => break,
            (true, Repeat::Skip) => {}
        }
    }
    Ok(visible)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// `settings` is like `ROCR=1,2 HIP=0`, and the node has four GPUs.
    fn visible(vendor: Vendor, settings: &str) -> Result<Vec<usize>> {
        select(vendor, 4, &|name| {
            let prefix = name.replace("_VISIBLE_DEVICES", "=");
            settings.split(' ').find_map(|setting| Some(setting.strip_prefix(&prefix)?.into()))
        })
    }

    #[test]
    fn each_vendor_reads_its_variables_by_its_own_rules() {
        for (settings, nvidia, amd) in [
            ("", Ok(&[0, 1, 2, 3][..]), &[0, 1, 2, 3][..]),
            ("CUDA=2,0", Ok(&[2, 0]), &[2, 0]),
            ("CUDA=", Ok(&[]), &[0, 1, 2, 3]),
            ("CUDA=1,-1,2", Ok(&[1]), &[1]),
            ("CUDA=1,1,2", Err(Error::InvalidDevice), &[1, 2]),
            ("CUDA=1 HIP=3", Ok(&[1]), &[3]),
            ("ROCR=", Ok(&[0, 1, 2, 3]), &[]),
            ("ROCR=1,1,2", Ok(&[0, 1, 2, 3]), &[1]),
            ("ROCR=3,2 HIP=1", Ok(&[0, 1, 2, 3]), &[2]),
            // A scheduler that sets both to a physical index hides the GPU from HIP.
            ("ROCR=2 CUDA=2", Ok(&[2]), &[]),
        ] {
            assert_eq!(visible(Vendor::Nvidia, settings), nvidia.map(Vec::from), "{settings}");
            assert_eq!(visible(Vendor::Amd, settings), Ok(amd.to_vec()), "{settings}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn hip_sees_distinct_gpus_of_those_that_rocr_leaves(
            rocr in "([0-4],){0,4}[-0-9,xé]{0,4}",
            hip in "([0-2],){0,4}[-0-9,xé]{0,24}",
        ) {
            let mut left = visible(Vendor::Amd, &format!("ROCR={rocr}")).unwrap();
            prop_assert!(left.iter().all(|&gpu| gpu < 4));
            for gpu in visible(Vendor::Amd, &format!("ROCR={rocr} HIP={hip}")).unwrap() {
                prop_assert!(left.contains(&gpu));
                left.retain(|&other| other != gpu);
            }
        }

        #[test]
        fn a_valid_list_is_taken_in_its_order(
            order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
            count in 1..=4_usize,
        ) {
            let list: Vec<_> = order[..count].iter().map(usize::to_string).collect();
            let settings = format!("CUDA={},7,0", list.join(","));
            for vendor in [Vendor::Amd, Vendor::Nvidia] {
                prop_assert_eq!(visible(vendor, &settings), Ok(order[..count].to_vec()));
            }
        }
    }
}
